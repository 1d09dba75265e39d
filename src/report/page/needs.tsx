// What needs a person, with commands to copy.
import { createContext, type VNode } from "preact";
import { useContext, useRef, useState } from "preact/hooks";
import type { Command, Need, Report } from "../model.ts";
import { type Address, hrefOf } from "./address.ts";
import { useContents } from "./contents.ts";
import { pageOf, Pager } from "./paging.tsx";
import { Time, Words } from "./parts.tsx";
import { counted } from "./wording.ts";

const PAGE_NEEDS = 50;

type Shell = Report["shell"];

export const ShellContext = createContext<{ shell: Shell; choose(shell: Shell): void }>({
  shell: "posix",
  choose() {},
});

function ShellChoice(): VNode {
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

function Commands({ commands }: { commands: Command[] }): VNode {
  const { shell } = useContext(ShellContext);
  const [chosen, setChosen] = useState<{ command: Command; shell: Shell; isCopied: boolean }>();
  const line = useRef<HTMLElement>(null);
  async function copy(command: Command): Promise<void> {
    try {
      await navigator.clipboard.writeText(command[shell]);
      setChosen({ command, shell, isCopied: true });
    } catch {
      // A browser has no clipboard for a page that came over plain HTTP. The line is then selected for the reader.
      setChosen({ command, shell, isCopied: false });
      requestAnimationFrame(() => line.current && getSelection()?.selectAllChildren(line.current));
    }
  }
  return (
    <div class="commands">
      {commands.map((command) => (
        <button type="button" key={command.does} onClick={() => copy(command)}>
          <span class="faint">Copy:</span> {command.does}
        </button>
      ))}
      <span role="status">
        {chosen && (chosen.isCopied ? "Copied. Run it in your terminal." : "Copy this, and run it in your terminal.")}
      </span>
      {chosen && <code ref={line}>{chosen.command[chosen.shell]}</code>}
    </div>
  );
}

export function NeedList({ needs, linked = true }: { needs: Need[]; linked?: boolean }): VNode | null {
  const contents = useContents();
  if (needs.length === 0) return null;
  return (
    <>
      <ShellChoice />
      <ul class="needs">
        {needs.map(({ title, summary, since, subject, commands }) => (
          <li key={`${title} ${subject.id}`}>
            <p>
              <strong>
                {linked && contents.find(subject) ? <a href={hrefOf(subject.kind, {}, subject.id)}>{title}</a> : title}
              </strong>{" "}
              {since && (
                <span class="faint">
                  since <Time at={since} />
                </span>
              )}
            </p>
            <p>
              <Words text={summary} />
            </p>
            <Commands commands={commands} />
          </li>
        ))}
      </ul>
    </>
  );
}

/** Says that all is well only if that is so of the whole record. */
export function NeedsNotShown(): VNode | null {
  const { attention: { items, total }, has_no_record } = useContents().report;
  if (has_no_record) return <p class="notice">There is no record in this workspace, so nothing is known.</p>;
  if (total === 0) return <p class="empty">Nothing needs you.</p>;
  if (total === items.length) return null;
  const more = counted(total - items.length, { one: "thing that needs you is", many: "things that need you are" });
  return (
    <p class="notice">
      {more} not in this file. The command <code>status</code> lists them all.
    </p>
  );
}

export function AttentionView({ address }: { address: Address }): VNode {
  const page = pageOf(useContents().report.attention.items, PAGE_NEEDS, address.filters.page);
  return (
    <>
      <h1 tabIndex={-1}>What needs you</h1>
      <NeedsNotShown />
      <NeedList needs={page.rows} />
      <Pager page={page} address={address} />
    </>
  );
}
