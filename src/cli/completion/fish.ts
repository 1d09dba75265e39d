import { PROGRAM_NAME } from "../../platform/program.ts";
import type { Grammar } from "./grammar.ts";

function quoted(words: string[]): string {
  return words.map((word) => `'${word.replace(/['\\]/g, "\\$&")}'`).join(" ");
}

export function fishScript({ commands, valuePlaces, candidates }: Grammar): string {
  const arms = candidates.map(([place, offered]) =>
    `        case ${quoted([place])}\n` +
    `            printf "$joined%s\\t%s\\n" ${quoted(offered.flatMap(({ word, help }) => [word, help]))}`
  );
  return `function __complete_${PROGRAM_NAME}
    set -l before (commandline -opc)
    set -e before[1]
    set -l current (commandline -ct)
    set -l joined (string match -r -- '^--[a-z0-9-]+=' "$current")
    set -a before (string trim -r -c = -- $joined)
    set -l name
    set -l option ''
    set -l count 0
    for word in $before
        if test -n "$option"
            set option ''
        else if contains -- "$name|$word" ${quoted(valuePlaces)}
            set option $word
        else if contains -- (string join -- ' ' $name $word) ${quoted(commands)}
            set -a name $word
        else if not string match -q -- '-*' $word
            set count (math $count + 1)
        end
    end
    if test -z "$option"
        string match -q -- '-*' "$current"; and set option -; or set option $count
    end
    switch "$name|$option"
${arms.join("\n")}
        case '*'
            __fish_complete_path (string replace -r -- '^--[a-z0-9-]+=' '' "$current") | string replace -r -- '^' "$joined"
    end
end
complete -c ${PROGRAM_NAME} -f -a '(__complete_${PROGRAM_NAME})'`;
}
