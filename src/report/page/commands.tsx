// Buttons that copy a command, with the reader's reason in it.
import { createContext, type VNode } from "preact";
import { useContext, useRef, useState } from "preact/hooks";
import { posixWord, powerShellWord } from "../../platform/shell_words.ts";
import type { Command, Shell } from "../model.ts";

export const ShellContext = createContext<{ shell: Shell; choose(shell: Shell): void }>({
  shell: "posix",
  choose() {},
});

export function ShellChoice(): VNode {
  const { shell, choose } = useContext(ShellContext);
  return (
    <label class="aside">
      Commands for{" "}
      <select value={shell} onChange={({ currentTarget }) => choose(currentTarget.value as Shell)}>
        <option value="posix">bash or zsh</option>
        <option value="powershell">PowerShell 7</option>
      </select>
    </label>
  );
}

/** The reason is joined to its option, so that one that starts with a dash is not taken for another. */
function lineOf(command: Command, shell: Shell, reason: string): string {
  if (!command.reason || !reason) return command[shell];
  const { before, option, after } = command.reason;
  const word = (shell === "posix" ? posixWord : powerShellWord)(`${option}=${reason}`);
  return `${before[shell]} ${word} ${after[shell]}`.trimEnd();
}

const OUTCOMES = {
  copied: "Copied. Run it in your terminal.",
  selected: "Copy this, and run it in your terminal.",
  no_reason: "Nothing was copied. First say what is wrong, for whoever mends it.",
};

interface CommandsProps {
  commands: Command[];
  /** The clipboard holds one thing, so only the row that was used last says anything of it. */
  isLatest: boolean;
  onUse(): void;
}

export function Commands({ commands, isLatest, onUse }: CommandsProps): VNode {
  const { shell } = useContext(ShellContext);
  const [typed, setTyped] = useState("");
  const [last, setLast] = useState<{ command: Command; line: string; outcome: keyof typeof OUTCOMES }>();
  const [box, code] = [useRef<HTMLInputElement>(null), useRef<HTMLElement>(null)];
  // A terminal acts on a pasted control character, even between quotes.
  const reason = typed.replace(/\p{Cc}/gu, " ").trim();
  async function copy(command: Command): Promise<void> {
    const line = lineOf(command, shell, reason);
    onUse();
    if (command.reason?.is_required && !reason) {
      box.current?.focus();
      return setLast({ command, line, outcome: "no_reason" });
    }
    try {
      await navigator.clipboard.writeText(line);
      setLast({ command, line, outcome: "copied" });
    } catch {
      // A browser has no clipboard for a page that came over plain HTTP. The line is then selected for the reader.
      setLast({ command, line, outcome: "selected" });
      requestAnimationFrame(() => code.current && getSelection()?.selectAllChildren(code.current));
    }
  }
  const shown = isLatest && last && last.line === lineOf(last.command, shell, reason) ? last : undefined;
  return (
    <div class="commands">
      {commands.some((command) => command.reason) && (
        <input
          ref={box}
          aria-label="Your reason"
          placeholder="Your reason"
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      )}
      {commands.map((command) => (
        <button type="button" key={command.does} onClick={() => copy(command)}>
          <span class="faint">Copy:</span> {command.does}
        </button>
      ))}
      <span role="status">{shown && OUTCOMES[shown.outcome]}</span>
      {shown && shown.outcome !== "no_reason" && <code ref={code}>{shown.line}</code>}
    </div>
  );
}
