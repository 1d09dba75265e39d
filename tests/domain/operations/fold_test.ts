import { operationStreams } from "../../../src/domain/operations/journal.ts";
import { assertFingerprint } from "../../support/fingerprint.ts";

const reserved = { kind: "reserved", tool: "t", request: { limit: 1 }, identity: "i", by: "agent", at: 1 };
const unanswered = { kind: "unanswered", cause: "silence", at: 2 };
const resolved = { kind: "resolved", outcome: "happened", note: "seen", at: 3 };
const recorded = { kind: "recorded", result: { reason: "OK", payload: { native_return: "Ok" } }, at: 4 };

Deno.test("the operation fold changes only with its version", () => {
  assertFingerprint(operationStreams, [reserved, unanswered, resolved, recorded], {
    version: 3,
    digest: "759bb59d316ce00e",
  });
  assertFingerprint(operationStreams, [reserved, recorded], { version: 3, digest: "650dafe6d9167ca9" });
});
