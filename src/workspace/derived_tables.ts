import { notesTable } from "../domain/knowledge/notes_table.ts";
import { workTable } from "../domain/missions/work_table.ts";
import type { AnyDerivedTable } from "../store/derived.ts";

/** Verifying, rebuilding, copying and refreshing all walk this list. Hooks load it, so no table may import a schema. */
export const DERIVED_TABLES: readonly AnyDerivedTable[] = [notesTable, workTable];
