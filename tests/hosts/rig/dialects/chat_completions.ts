// OpenAI's chat completions, which several hosts speak to a provider of one's own.
import { type Content, type Dialect, eventStream, textOf } from "../dialect.ts";
import type { Reply } from "../steps.ts";

interface Message {
  tool_call_id?: string;
  content: Content;
}

function messageOf(reply: Reply, id: string) {
  if ("text" in reply) return { role: "assistant", content: reply.text };
  const call = { name: reply.tool, arguments: JSON.stringify(reply.args ?? {}) };
  return { role: "assistant", content: null, tool_calls: [{ index: 0, id, type: "function", function: call }] };
}

export const chatCompletions: Pick<Dialect, "purposeOf" | "respond" | "resultIn"> = {
  purposeOf: ({ path, body }) => path.endsWith("/chat/completions") && body.tools ? "work" : "aside",
  respond({ body }, { reply, id, inputTokens }) {
    const [message, finish_reason] = [messageOf(reply, id), "text" in reply ? "stop" : "tool_calls"];
    const usage = { prompt_tokens: inputTokens, completion_tokens: 1, total_tokens: inputTokens + 1 };
    const head = { id: `chatcmpl-${id}`, created: 0, model: body.model };
    if (!body.stream) {
      return Response.json({
        ...head,
        object: "chat.completion",
        choices: [{ index: 0, message, finish_reason }],
        usage,
      });
    }
    const chunk = { ...head, object: "chat.completion.chunk" };
    return eventStream([
      { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
    ], "data: [DONE]\n\n");
  },
  resultIn(body, id) {
    const result = (body.messages as Message[] | undefined)?.find(({ tool_call_id }) => tool_call_id === id);
    return result && textOf(result.content);
  },
};

/** For a host whose request for a summary has this text in the message at this index. The latest is -1. */
export function withSummaryMark(mark: string, index: number): Dialect["purposeOf"] {
  return (request) => {
    const message = (request.body.messages as Message[] | undefined)?.at(index);
    return JSON.stringify(message ?? "").includes(mark) ? "summary" : chatCompletions.purposeOf(request);
  };
}
