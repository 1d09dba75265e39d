// What a scenario has the model do, in words that mean the same in every host.

export type Arguments = Record<string, unknown>;

/** The JSON body of a request, in the protocol of the host's own model. */
export type RequestBody = Record<string, unknown>;

/** One reply of the model: a call to a tool by the host's own name for it, or the text that ends a turn. */
export type Reply = ToolCall | { text: string };

export interface ToolCall {
  tool: string;
  /** A string is the input of a free-form tool, which only Codex has. */
  args?: Arguments | string;
  /** Only Codex groups its tools. */
  namespace?: string;
}

export type Action =
  /** `args` are further arguments of the host's shell tool. */
  | { shell: string; args?: Arguments }
  /** A command that the model does not wait for. */
  | { background: string }
  /**
   * A command that the host stops waiting for. It must stay silent for longer than `PATIENCE_SECONDS`.
   * Give it directly, not through a function: Gemini CLI has to know before the turn starts.
   */
  | { timeOut: string }
  /** One of our tools, or one of a server that `addServer` has named. */
  | { mcp: string; args?: Arguments; server?: string }
  /** A file of the project, with the host's own tool. Codex has one only for a PNG, and otherwise uses its shell. */
  | { read: string }
  /** A new file, by its path in the project. */
  | { write: string; content: string }
  /** Replaces one whole line. Claude Code edits only a file that it has written or read. */
  | { edit: string; from: string; to: string }
  /** Starts a subagent that plays these steps, and waits for it. `args` are further arguments of the host's tool. */
  | { subagent: Step[]; args?: Arguments }
  /** `{ text }` tries to end the turn. The steps after it are played if a hook blocks that stop. */
  | Reply;

/** With `fillsContext` the model reports a nearly full context, so the host compacts before its next request. */
export type FixedStep = Action & { fillsContext?: boolean };

/** A function runs when the host asks for that step, so it can also wait, look at the record, or act as the person. */
export type Step = FixedStep | ((request: RequestBody) => FixedStep | Promise<FixedStep>);

export const PATIENCE_SECONDS = 3;
