import type { Expression } from "kysely";
import type { TextIndex } from "./text_index.ts";

/** All that the shared migrations and queries need to know of an engine. */
export interface Engine {
  /** Text that sorts by its bytes, so that lists and cursors are the same everywhere. */
  keyType: Expression<unknown>;
  textIndex: TextIndex;
}
