/** A credential is weak when it was handed to a caller that was recognised by name alone. */
export type Assurance = "strong" | "weak";

/** Credentials lie outside the streams, so that exporting the events exports none of them. */
export interface Credential {
  /** The `client_session_id`. */
  id: string;
  agent_id: string;
  assurance: Assurance;
  /** Signs its continuity tokens. */
  token_key: string;
}
