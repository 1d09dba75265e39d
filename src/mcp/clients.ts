/** The hosts that we know, by the `clientInfo.name` of their handshake. */
const HOSTS_BY_CLIENT_NAME = new Map([
  ["claude-code", "claude-code"],
  ["codex-mcp-client", "codex"],
  ["gemini-cli-mcp-client", "gemini"],
]);

export function hostOfClient(clientName: string | undefined): string | undefined {
  return HOSTS_BY_CLIENT_NAME.get(clientName ?? "");
}

/**
 * Gemini CLI takes any JSON text for structured content, a refusal's too, and checks it against the tool's output
 * schema. Its model would see a complaint about the schema in place of the refusal, so it is given no output schemas.
 */
export function takesOutputSchemas(host: string | undefined): boolean {
  return host !== "gemini";
}
