// The names of the empty files by which a session's hooks tell one another what has happened in this turn.

/** Its time is the end of the latest call that may have changed files. A project has one too, for all sessions. */
export const CHANGING_CALL = "changing-call";

/** A prompt came before the changes of the turn had been looked at. */
export const CARRIED_OVER = "carried-over";

/** The stop was blocked once, so the next one goes through. */
export const SENT_BACK = "sent-back";

/** Of one project: an editing tool was used there. */
export const EDITED_SUFFIX = ".edited";

/** Of one project, for the whole session: it has edited files or run a check there. */
export const WORKED_SUFFIX = ".worked";
