// OpenCode has no command hooks, so this plugin runs inside it. It hands each event to packr-agent-mcp, with what only
// the running host knows, and applies the answer. It decides nothing, and if the program fails the work goes on.
import { execFile } from "node:child_process";
import process from "node:process";
import { promisify } from "node:util";

const MAX_RECENT = 200;
const MAX_ENDED_AT_EXIT = 16;
const TOAST_MS = 15_000;
const HAS_NO_SCREEN = process.argv.some((word) => ["run", "serve", "web", "acp"].includes(word));

/** `setting` says how to start the program. `bundled` has the server and the Skills, if they come with the plugin. */
export function packrHooks({ client, directory }, { command, args, timeoutMs, matchers }, bundled) {
  const sessions = new Map();
  let config = {};
  let isFailing = false;

  function tellPerson(message) {
    if (HAS_NO_SCREEN) console.error("%s", message);
    if (process.argv.includes("run")) return;
    client.tui.showToast({ body: { message, variant: "warning", duration: TOAST_MS } }).catch(() => {});
  }

  async function ask({ id, root, reply, prompt }, event) {
    const host = { directory, argv: process.argv, servers: Object.keys(config.mcp ?? {}) };
    const facts = { ...host, shell: config.shell ?? process.env.SHELL, session: { id, root, reply, ...prompt } };
    try {
      const run = promisify(execFile)(command, args, { timeout: timeoutMs, killSignal: "SIGKILL", windowsHide: true });
      run.child.stdin?.on("error", () => {}).end(JSON.stringify({ ...event, ...facts }));
      const { message, ...answer } = JSON.parse((await run).stdout);
      if (message) tellPerson(message);
      isFailing = false;
      return answer;
    } catch (error) {
      if (!isFailing) tellPerson(`packr: a hook failed, and the work goes on without it: ${error.stderr || error}`);
      isFailing = true;
      return {};
    }
  }

  /** The host does not wait for every hook, so a session's events are kept in order here. */
  function inOrder(session, event, apply = ({ context }) => context && session.unsaid.push(context)) {
    const work = session.pending.then(() => ask(session, event)).then(apply);
    return session.pending = work.catch((error) => tellPerson(`packr: ${error.message}`));
  }

  function remember(session, event) {
    if (session) session.recent = [...session.recent, event].slice(-MAX_RECENT);
  }

  async function followUp({ id, prompt: { agent, model, variant } }, text) {
    const body = { agent, model, variant, parts: [{ type: "text", text, metadata: { packr: { isFollowUp: true } } }] };
    const { error } = await client.session.promptAsync({ path: { id }, body });
    if (error) tellPerson(`packr: OpenCode did not take this message for the agent:\n${text}`);
  }

  /** A resumed session has no `session.created`, so a session starts when it is first met. */
  function sessionOf(id, prompt) {
    if (sessions.has(id)) return Object.assign(sessions.get(id), prompt && { prompt });
    const session = { id, prompt, reply: "", recent: [], unsaid: [], notes: new Map() };
    session.pending = client.session.get({ path: { id } }).catch(() => {}).then((found) => {
      const parent = found?.data?.parentID;
      session.root = sessions.get(parent)?.root ?? parent ?? id;
    });
    inOrder(session, { hook: "session.start" });
    return sessions.set(id, session).get(id);
  }

  return {
    config(hostConfig) {
      config = hostConfig;
      if (!bundled) return;
      config.mcp = { ...bundled.servers, ...config.mcp };
      config.skills = { ...config.skills, paths: [...config.skills?.paths ?? [], bundled.skills] };
    },

    event({ event }) {
      const { type, properties: { sessionID, part, info } = {} } = event;
      const session = sessions.get(sessionID);
      if (!session) return;
      // The IDs of messages rise, and an earlier one may still be updated.
      if (info?.role === "assistant" && info.id > session.reply) session.reply = info.id;
      const told = { hook: "event", event, recent: session.recent };
      if (part?.state?.status === "error" || type === "session.compacted") inOrder(session, told);
      else if (type === "session.idle" && session.isBusy) {
        session.isBusy = false;
        const busy = [...sessions.values()].filter(({ isBusy }) => isBusy).map(({ id, root }) => ({ id, root }));
        inOrder(session, { ...told, busy }, ({ sendBack }) => sendBack && followUp(session, sendBack));
      } else if (part?.time?.end && part.type === "text" || info?.role === "assistant" || /^permission\./.test(type)) {
        remember(session, event);
      }
    },

    async "chat.message"({ sessionID, variant }, { message: { agent, model }, parts }) {
      // An attached file can be large, and only the words matter.
      const words = parts.map(({ type, text, synthetic }) => ({ type, text, synthetic }));
      const isFollowUp = parts.some(({ metadata }) => metadata?.packr);
      const session = sessionOf(sessionID, { agent, model, variant, isFollowUp });
      session.isBusy = true;
      remember(session, { type: "chat.message" });
      await inOrder(session, { hook: "chat.message", output: { parts: words } });
    },

    /** What is not yet said goes with the latest prompt or failed call, and stays there in every later request. */
    async "experimental.chat.messages.transform"(_input, { messages }) {
      const session = sessions.get(messages.at(-1)?.info.sessionID);
      if (!session) return;
      await session.pending;
      const { notes, unsaid } = session;
      const takesNote = ({ info }, part) => info.role === "user" ? part.type === "text" : part.state?.error;
      const last = messages.flatMap((message) => message.parts.filter((part) => takesNote(message, part))).at(-1);
      if (last && unsaid.length > 0) notes.set(last.id, [notes.get(last.id), ...unsaid.splice(0)].join("\n\n"));
      for (const message of messages) {
        message.parts = message.parts.map((part) => {
          const note = notes.get(part.id);
          if (!note) return part;
          if (part.state) return { ...part, state: { ...part.state, error: part.state.error + note } };
          return { ...part, text: part.text + note };
        });
      }
    },

    async "tool.execute.before"(input, output) {
      if (!new RegExp(matchers["tool.execute.before"]).test(input.tool)) return;
      const session = sessionOf(input.sessionID);
      await session.pending;
      const { denial, addedArguments } = await ask(session, { hook: "tool.execute.before", input, output });
      remember(session, { type: "tool.execute.before", properties: { callID: input.callID, denial } });
      if (denial) throw new Error(denial);
      if (addedArguments) Object.assign(output.args, addedArguments);
    },

    "shell.env": (properties) => remember(sessions.get(properties.sessionID), { type: "shell.env", properties }),

    "tool.execute.after": (input, output) =>
      inOrder(sessionOf(input.sessionID), { hook: "tool.execute.after", input, output }, ({ context }) => {
        if (!context || !output) return;
        if (Array.isArray(output.content)) output.content.push({ type: "text", text: context });
        else output.output += `\n\n${context}`;
      }),

    async dispose() {
      const roots = [...sessions.values()].filter(({ id, root }) => id === root);
      for (const session of roots.slice(-MAX_ENDED_AT_EXIT)) inOrder(session, { hook: "dispose" });
      await Promise.all([...sessions.values()].map(({ pending }) => pending));
    },
  };
}
