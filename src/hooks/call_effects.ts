import type { HostCall } from "../hosts/event.ts";

/** Whether a call can change the project. One that cannot be read is taken to. */
export async function mayChangeFiles({ kind, shell }: HostCall): Promise<boolean> {
  if (!shell) return kind !== "read";
  const { isReadOnlyLine } = await import("../adapters/shell/read_only.ts");
  return !isReadOnlyLine(shell.line, shell.dialect);
}
