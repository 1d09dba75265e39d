/** Every error code with its usual next action. Codes are public: add to them, never rename one. */
export const NEXT_ACTIONS = {
  // Any tool or command
  INVALID_ARGUMENTS: "Correct the named fields and call again. Nothing was changed.",
  UNKNOWN_TOOL: "Use a name from tools/list.",
  TOOLS_LIST_STATE_OR_PARAMS_DENY:
    "Send initialize and notifications/initialized first, then tools/list with no parameters.",
  HANDSHAKE_REQUIRED: "Send initialize and notifications/initialized first.",
  RESULT_TOO_LARGE: "Ask for less: use a smaller limit or a narrower request.",
  FILE_UNAVAILABLE: "Check the path, its owner and the free space, then try again.",
  INTERNAL_ERROR: "This is a fault in packr-agent-mcp. Report it with the lines that it wrote to standard error.",

  // Release and registration
  CATALOG_IDENTITY_OR_ALLOWLIST_DENY:
    "Keep the mismatched files as evidence. Extract the intact package for this OS and CPU, check SHA256SUMS, and register it with its own catalog and digest.",
  RUNTIME_TOO_OLD: "Run the portable package with Deno 2.9.6 or later, or use the executable for this machine.",
  SETUP_REQUEST_INVALID: "Correct each listed problem and run the command again.",
  SETTINGS_INVALID: "Correct each listed problem in the settings file and start again.",
  OUTPUT_DIRECTORY_NOT_FRESH: "Name an output directory that does not exist yet, and keep the earlier one.",
  REGISTRATION_DIGEST_DRIFT:
    "Do not edit a registration. Register a new setup request into a fresh directory and import its descriptor.",
  WORKSPACE_ID_MISMATCH: "Use the ID that this workspace was registered with, or another workspace folder.",
  PRIVATE_FILE_PERMISSIONS_DENY:
    "Check who could read the file, then make it owner-only (chmod 600) or supply a private copy.",
  WORKSPACE_PRIVATE_DIRECTORY_DENY: "Supply a folder that only this user can open (mkdir -m 700, or chmod 700).",
  INPUT_PATH_DENY: "Put the file inside the workspace and name it by a relative path with no .. and no outward link.",
  INPUT_TOO_LARGE: "Supply a smaller file, or register it with a higher maximum_bytes (at most 1048576).",
  INPUT_DIGEST_DRIFT:
    "Keep both versions. Have the administrator register the new bytes in a fresh setup, then use a new operation_ref.",
  WORKSPACE_NOT_FOUND: "Check the path. A workspace comes into being when it is first served.",

  // Adapter
  INPUT_NOT_REGISTERED:
    "Stop. Use an ID that vibepackr.setup.status lists, or have the administrator register the file in a fresh setup.",
  INPUT_FORMAT_MISMATCH: "Use an input that was registered in the format that this tool reads.",
  CONTROL_PLANE_NOT_CONFIGURED:
    "Go on with local work. The administrator registers a control_plane_socket before these queries can run.",
  OPERATION_IDENTITY_CONFLICT:
    "Reconcile the original operation first, by sending its own call again. Give a different task a new operation_ref.",
  RECONCILIATION_REQUIRED_NO_REINVOKE:
    "Do not resubmit under a new reference. Find out what happened, and have the administrator record it with operations resolve.",
  OPERATION_RESOLVED_BY_ADMINISTRATOR: "Act on the administrator's finding. Any new attempt needs a new operation_ref.",
  OPERATION_ALREADY_RAN: "Do not run it another way. A person can let it run once more with operations allow.",
  OPERATION_UNGUARDABLE: "Write the guarded command once, in a plain line of its own.",
  OPERATION_NOT_FOUND: "Run operations list to see the references.",
  OPERATION_NOT_UNCERTAIN: "Run operations show. Only an operation with no result and no finding can be resolved.",

  // Snapshots and integration requests
  INVALID_INPUT:
    "Correct the file. If it is registered, register it again in a fresh setup, and use a new operation_ref.",
  SOURCE_SCOPE_NOT_APPROVED:
    "Have the administrator add the repository to approved_gape_repositories in a fresh setup. Nothing there was read.",
  SOURCE_UNAVAILABLE: "Check that the source folder exists and can be read, and is within the stated limits.",
  CANDIDATE_MODIFIED: "Move the edited folder away to keep it, then prepare again with a new operation_ref.",
  OUTPUT_FILE_NOT_FRESH: "Name an output file that does not exist yet, and keep the earlier one.",

  // Control plane
  CONTROL_PLANE_UNREACHABLE: "Nothing was sent. Have the control plane started, then use a new operation_ref.",
  CONTROL_PLANE_REPLY_INVALID: "Have the administrator check what listens on the socket, then use a new operation_ref.",
  CONTROL_PLANE_ERROR: "Read the control plane's error, correct the request, and use a new operation_ref.",
  SOCKET_IN_USE: "Stop the program that is serving this socket, or choose another path.",
  SOCKET_PATH_DENY: "Choose a short path, in an existing folder, where no other file lies.",

  // Store
  STORE_BUSY: "Another process is holding the store. Nothing was written; send the same call again.",
  STORE_FULL: "Free some space on the store's disk, then send the same call again.",
  STORE_UNAVAILABLE: "Have the administrator check the store, then send the same call again.",
  STORE_DAMAGED: "Stop the servers, keep a copy of the .packr folder, and restore the latest backup.",
  STORE_NOT_EMPTY: "Copy to an unused workspace ID or database. Nothing was changed.",
  BACKUP_INVALID: "Name another file that journal backup wrote. The store was not changed.",
  CHECKPOINT_INVALID: "Name a file that journal checkpoint wrote, unedited.",
  CHECKPOINT_MISMATCH:
    "Check that the checkpoint is this workspace's. If it is, events were lost or replaced: restore a backup that has them.",
  STORE_TOO_NEW: "Use the release that wrote this store, or a later one. The store was not changed.",

  // Missions
  MISSION_NOT_FOUND:
    "Look the ID up: an agent calls missions, or task with the action list; a person runs mission list.",
  MISSION_ID_CONFLICT: "Use another mission_id, or call snapshot to go on with the existing mission.",
  MISSION_NOT_COMPLETE: "Call snapshot and follow its next_action until the decision is complete.",
  STALE_REVISION: "Call snapshot, decide again from what it says, and record with its revision.",
  EVENT_ID_CONFLICT:
    "To retry, resend the identical batch with its original revision. For new events, use IDs that this mission has not seen.",
  SOURCE_NOT_AUTHORISED: "Record this fact only as reported by the source that the mission names for it.",
  BEGIN_NOT_PERMITTED: "Call snapshot and follow its next_action. Begin only when the decision is act or repair.",
  BEGIN_NOT_OPEN: "Call snapshot. An end must name the ID in its open_begin.",
  TASK_CLAIMED: "Take another task. If its holder has stopped, call task with start, this mission_id and take_over.",
  WRONG_STATE: "Nothing was changed. See where the work stands with mission show, or task with the action list.",
  CLOCK_CONVENTION_MISMATCH:
    "Keep one clock per mission: leave out at (or give Unix seconds), or give every event an at below 1000000000.",
  CLOCK_REGRESSION:
    "Correct the time or the machine's clock and send the batch again. Use observed_at for evidence that was acquired earlier.",

  // A project's rules
  RULES_INVALID: "Correct each named key in packr.jsonc. catalogs/packr.schema.json describes the file.",
  RULES_NOT_FOUND: "Run it inside a project whose packr.jsonc declares checks. check init writes one.",
  CHECKS_NOT_PASSED: "Run the project's checks exactly as they are declared, mend what fails, and try again.",

  // Governance
  IDENTITY_REQUIRED: "Call onboard, then pass its client_session_id or continuity_token with this call.",
  IDENTITY_PROOF_INVALID:
    "Send the exact client_session_id or continuity_token that onboard gave you here, or call onboard with neither.",
  AGENT_NOT_FOUND: "Call agent with the action list to see the UUIDs.",
  AGENT_PAUSED:
    "Start no new work. Use self_recovery or request_dialectic_review, or ask your person to run agent resume.",
  AGENT_NOT_PAUSED: "Nothing needs lifting. The agent may go on.",
  PREDICTION_NOT_FOUND: "Use the prediction_id of one of your own check-ins, or leave it out.",
  PREDICTION_ALREADY_GRADED: "Check in again for a new prediction_id, or report this outcome without one.",
  OPERATOR_APPROVAL_REQUIRED: "Ask your person to run agent resume, or operator grant for an operator_code.",
  REVIEW_NOT_FOUND: "Call detect_stuck_agents to see the open reviews.",
  REVIEW_PHASE_MISMATCH: "Call agent with the action get for the requester, and follow its open_review's next_action.",
  REVIEWER_NOT_ELIGIBLE:
    "The requester gives the thesis. Leave the review itself to an unpaused, unrelated agent with a strong identity, or to the operator.",
  DISCOVERY_NOT_FOUND: "Use a discovery_id from search_knowledge_graph.",
  MODEL_NOT_CONFIGURED: "Go on without a second model, or have the administrator set model in the settings.",
  MODEL_UNAVAILABLE: "Try again, or have the administrator check the model server and the model settings.",
  MODEL_TIMEOUT: "Ask for fewer max_tokens, or have the administrator raise model.timeout_seconds.",
} as const;

export type ErrorCode = keyof typeof NEXT_ACTIONS;
