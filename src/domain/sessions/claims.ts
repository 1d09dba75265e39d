// What an agent's last message says of the tests.

export interface Message {
  /** `all`: the tests pass, with nothing to narrow that. `part`: some named ones do. */
  claims?: "all" | "part";
  /** How many tests the claim says passed. */
  count?: number;
  /** It says that tests fail, or were not run. */
  admits?: true;
}

export function readMessage(_text: string): Message {
  return {};
}
