import { Refusal } from "../../platform/refusal.ts";

const URL_PARTS =
  /^postgres(?:ql)?:\/\/(?:(?<login>[^@/]*)@)?(?<hosts>[^/?]*)(?:\/(?<dbname>[^?]*))?(?:\?(?<query>.*))?$/s;
const HOST_AND_PORT = /^(?:\[(?<ipv6>[^\]]+)\]|(?<name>[^[:][^:]*)?)(?::(?<port>.*))?$/s;

/** `problem` must quote no value from the URL, since a mistyped password can end up in any of them. */
export function invalidUrl(problem: string): Refusal {
  return new Refusal("SETTINGS_INVALID", `The URL in store.url_file: ${problem}`, {
    next_action: "Correct the URL, percent-encoding special characters. docs/reference/fleet.md lists its parameters.",
  });
}

/** A parameter's name for a message, unless it looks more like a piece of a password. */
export function quotedName(name: string): string {
  return /^[a-z][a-z_-]{0,39}$/i.test(name) ? name : "a parameter";
}

function decoded(name: string, text: string): string {
  try {
    const value = decodeURIComponent(text);
    if (!value.includes("\0")) return value;
  } catch {
    // Refused below, as a NUL is.
  }
  throw invalidUrl(`${quotedName(name)} is not percent-encoded UTF-8 text`);
}

function splitHosts(text: string): { host: string; port: string } {
  const entries = text.split(",").map((entry) => {
    const parts = HOST_AND_PORT.exec(entry)?.groups;
    if (!parts) throw invalidUrl("host must be a name, an address or an [IPv6 address], with an optional :port");
    return { host: parts.ipv6 ?? parts.name ?? "", port: parts.port ?? "" };
  });
  return { host: entries.map(({ host }) => host).join(), port: entries.map(({ port }) => port).join() };
}

function splitQuery(query: string): [name: string, value: string][] {
  if (query === "") return [];
  return query.replace(/&$/, "").split("&").map((pair) => {
    const [encodedName = "", ...values] = pair.split("=");
    const name = decoded("", encodedName);
    if (values.length !== 1) throw invalidUrl(`${quotedName(name)} needs exactly one "="; write any other as %3D`);
    const value = decoded(name, values.join());
    // libpq takes this spelling for the sake of JDBC's URLs.
    return name === "ssl" && value === "true" ? ["sslmode", "require"] : [name, value];
  });
}

/**
 * A URL's parameters under libpq's names, by libpq's grammar. That is not a web URL's: there may be several hosts, "+"
 * and "#" stand for themselves, and the query overrides the parts before it.
 */
export function parametersOf(url: string): Map<string, string> {
  const parts = URL_PARTS.exec(url)?.groups;
  if (!parts) throw invalidUrl("it must begin with postgres:// or postgresql://");
  const [user = "", ...password] = (parts.login ?? "").split(":");
  const leading = { user, password: password.join(":"), ...splitHosts(parts.hosts ?? ""), dbname: parts.dbname ?? "" };
  const given = Object.entries(leading).filter(([, text]) => text !== "");
  return new Map([
    ...given.map(([name, text]): [string, string] => [name, decoded(name, text)]),
    ...splitQuery(parts.query ?? ""),
  ]);
}
