import { Buffer } from "node:buffer";
import { MAX_LINE_BYTES } from "../platform/lines.ts";
import { errorReply, type Reply, RpcError } from "./rpc_errors.ts";
import { ErrorCode } from "./sdk.ts";

/** The other half of the line is kept for the errors that stand in for replies past this size. */
const MAX_REPLY_BYTES = MAX_LINE_BYTES / 2;

const TOO_LARGE = new RpcError(
  ErrorCode.InternalError,
  "This request ran, but its reply does not fit the batch's line",
);

/**
 * The line that answers a batch, or undefined when no reply is owed. Each reply is measured as it comes, so that a
 * batch that waits for one slow call holds no more than a line meanwhile.
 */
export async function batchLine(
  messages: unknown[],
  answer: (message: unknown) => Promise<Reply | undefined>,
): Promise<string | undefined> {
  let usedBytes = 0;
  const textOf = (reply: Reply | undefined): string | undefined => {
    if (!reply) return undefined;
    const text = JSON.stringify(reply);
    usedBytes += Buffer.byteLength(text);
    return usedBytes <= MAX_REPLY_BYTES ? text : JSON.stringify(errorReply(reply.id, TOO_LARGE));
  };
  const texts = await Promise.all(messages.map((message) => answer(message).then(textOf)));
  const owed = texts.filter((text) => text !== undefined);
  return owed.length > 0 ? `[${owed.join(",")}]` : undefined;
}
