import { createPrivateKey } from "node:crypto";
import { homedir } from "node:os";
import { join } from "node:path";
// Not a named import: the older Deno of test builds lacks getCACertificates, and would then load no PostgreSQL at all.
import nodeTls, { type ConnectionOptions } from "node:tls";
import { statIfPresent } from "../../platform/files.ts";
import { IS_WINDOWS } from "../../platform/program.ts";
import type { Target } from "./target.ts";
import { invalidUrl } from "./url.ts";

const DEFAULT_FILES = { sslrootcert: "root.crt", sslcert: "postgresql.crt", sslkey: "postgresql.key" };

/** The file that a parameter names, or else the one in libpq's usual place, if it is there. */
function readPem(target: Target, name: keyof typeof DEFAULT_FILES): string | undefined {
  const folder = IS_WINDOWS ? join(Deno.env.get("APPDATA") ?? homedir(), "postgresql") : join(homedir(), ".postgresql");
  const path = target[name] || join(folder, DEFAULT_FILES[name]);
  try {
    return target[name] || statIfPresent(path) ? Deno.readTextFileSync(path) : undefined;
  } catch {
    if (!target[name]) return undefined;
    throw invalidUrl(`the file of ${name} cannot be read`);
  }
}

function clientCertificate(target: Target): ConnectionOptions {
  const cert = readPem(target, "sslcert");
  if (cert === undefined) return {};
  const pem = readPem(target, "sslkey");
  if (pem === undefined) throw invalidUrl("sslcert needs an sslkey");
  try {
    const key = createPrivateKey({ key: pem, passphrase: target.sslpassword });
    return { cert, key: key.export({ type: "pkcs8", format: "pem" }) };
  } catch {
    throw invalidUrl("sslkey is not a PEM private key, or sslpassword does not open it");
  }
}

/** As in libpq, a root certificate is checked in every mode if there is one, and the host's name in verify-full alone. */
export function tlsOptionsOf(target: Target): ConnectionOptions {
  const ca = target.sslrootcert === "system" ? nodeTls.getCACertificates("system") : readPem(target, "sslrootcert");
  if (ca === undefined && target.sslmode === "verify-ca") {
    throw invalidUrl("sslmode=verify-ca needs a file as sslrootcert");
  }
  // Given none, the TLS library trusts the authorities that it was built with. That is safe only if the name is checked.
  if (ca !== undefined && !String(ca).includes("-----BEGIN")) throw invalidUrl("sslrootcert holds no PEM certificate");
  const options = { ...clientCertificate(target), ca };
  if (target.sslmode === "verify-full") return { ...options, rejectUnauthorized: true };
  return { ...options, rejectUnauthorized: ca !== undefined, checkServerIdentity: () => undefined };
}
