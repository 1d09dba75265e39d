export interface Prompt {
  prompt: string;
  max_tokens: number;
  temperature?: number;
}

export interface Completion {
  response: string;
  model_used: string;
  /** Why the model stopped, in the words of OpenAI's `finish_reason`. Absent when it did not say. */
  finish_reason?: string;
  /** What the model said in place of an answer that it would not give. */
  declined?: string;
}

/** What a tool may ask of the host. A method is absent when the host does not offer it. */
export interface HostAbilities {
  /** The connection outlasts this call, and ends with the host. That of the `call` command does not. */
  staysConnected?: true;
  /** The host session that makes this call, where the host names it. */
  session?: { host: string; session: string; subagent?: string };
  /** Puts a question to the person. Anything but an explicit yes is false. */
  confirm?(question: string): Promise<boolean>;
  complete?(prompt: Prompt, timeoutMs: number): Promise<Completion>;
}
