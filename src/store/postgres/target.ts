import { userInfo } from "node:os";
import { invalidUrl, parametersOf, quotedName } from "./url.ts";

const DEFAULT_PORT = "5432";
/** libpq would wait for ever, and a host's call with it. */
const DEFAULT_CONNECT_TIMEOUT_S = 5;
/** The longest delay that a timer takes. */
const MAX_SECONDS = 2_147_483;

/** Parameters that take one of a few values. Of libpq's values, those that we cannot honour are left out. */
const CHOICES = {
  sslmode: ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"],
  sslnegotiation: ["postgres", "direct"],
  channel_binding: ["disable", "prefer", "require"],
  // The others ask for a server that cannot be written to.
  target_session_attrs: ["any", "read-write", "primary"],
  client_encoding: ["UTF8", "utf8", "UTF-8", "utf-8"],
  gssencmode: ["disable"],
  keepalives: ["0", "1"],
} as const;

const FREE_PARAMETERS = [
  "host",
  "port",
  "dbname",
  "user",
  "password",
  "options",
  "application_name",
  "fallback_application_name",
  "connect_timeout",
  "keepalives_idle",
  "sslrootcert",
  "sslcert",
  "sslkey",
  "sslpassword",
] as const;

type Choices = { [Name in keyof typeof CHOICES]?: typeof CHOICES[Name][number] };
type Parameters = Choices & { [Name in typeof FREE_PARAMETERS[number]]?: string };
export type SslMode = typeof CHOICES.sslmode[number];

export interface Address {
  /** A name, an IP address, or the folder of a Unix socket. */
  host: string;
  port: number;
}

/** What a URL asks for, with its defaults filled in. */
export interface Target extends Parameters {
  addresses: Address[];
  user: string;
  dbname: string;
  sslmode: SslMode;
  /** Zero is no limit. */
  connectTimeoutMs: number;
  /** Zero is the system's setting. */
  keepaliveIdleMs: number;
}

function addressesOf(hostList = "", portList = ""): Address[] {
  const [hosts, ports] = [hostList.split(","), portList.split(",")];
  if (ports.length !== 1 && ports.length !== hosts.length) {
    throw invalidUrl("port must be one number, or one for each host");
  }
  return hosts.map((host, index) => {
    // Where libpq looks without one depends on how it was built.
    if (host === "") throw invalidUrl("host is missing; give a name, an address, or the folder of a socket");
    if (!host.startsWith("/") && host.includes("@")) throw invalidUrl('host holds "@"; in a password, write it as %40');
    const port = ports[ports.length === 1 ? 0 : index] || DEFAULT_PORT;
    if (!/^\d+$/.test(port) || Number(port) < 1 || Number(port) > 65_535) {
      throw invalidUrl("port must be a number from 1 to 65535");
    }
    return { host, port: Number(port) };
  });
}

function requireHonoured(name: string, value: string): void {
  if (Object.hasOwn(CHOICES, name)) {
    const choices: readonly string[] = CHOICES[name as keyof Choices];
    if (!choices.includes(value)) throw invalidUrl(`${name} must be one of: ${choices.join(", ")}`);
  } else if (!(FREE_PARAMETERS as readonly string[]).includes(name)) {
    throw invalidUrl(`${quotedName(name)} is not supported`);
  }
}

function millisecondsOf(name: string, seconds: string): number {
  if (!/^-?\d+$/.test(seconds) || Number(seconds) > MAX_SECONDS) {
    throw invalidUrl(`${name} must be a whole number of seconds, at most ${MAX_SECONDS}`);
  }
  return Math.max(0, Number(seconds)) * 1000;
}

function sslModeOf({ sslmode, sslrootcert, sslnegotiation }: Parameters): SslMode {
  if (sslrootcert === "system") {
    if ((sslmode ?? "verify-full") === "verify-full") return "verify-full";
    throw invalidUrl("sslrootcert=system needs sslmode=verify-full");
  }
  // libpq would go on without TLS when the certificate fails, which nobody who names one expects.
  if (sslrootcert && !sslmode) throw invalidUrl("sslrootcert needs an sslmode, such as verify-full");
  const mode = sslmode ?? "prefer";
  if (sslnegotiation === "direct" && ["disable", "allow", "prefer"].includes(mode)) {
    throw invalidUrl("sslnegotiation=direct needs sslmode=require or stronger");
  }
  return mode;
}

/** Gives each parameter of a URL its meaning in libpq, or refuses it by name. */
export function targetOf(url: string): Target {
  const given = parametersOf(url);
  // Judged first: after a password with a bare "/", the rest of it would pass for the name of a parameter.
  const addresses = addressesOf(given.get("host"), given.get("port"));
  for (const [name, value] of given) requireHonoured(name, value);
  const parameters: Parameters = Object.fromEntries(given);
  const user = parameters.user || userInfo().username;
  return {
    ...parameters,
    addresses,
    user,
    dbname: parameters.dbname || user,
    sslmode: sslModeOf(parameters),
    connectTimeoutMs: millisecondsOf("connect_timeout", parameters.connect_timeout ?? `${DEFAULT_CONNECT_TIMEOUT_S}`),
    keepaliveIdleMs: millisecondsOf("keepalives_idle", parameters.keepalives_idle ?? "0"),
  };
}
