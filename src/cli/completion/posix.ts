import { PROGRAM_NAME } from "../../platform/program.ts";
import { posixWord } from "../../platform/shell.ts";
import type { Candidate, Grammar } from "./grammar.ts";

const FUNCTION = `_${PROGRAM_NAME}`;

/** Sets `offered` from the array `before` and the word `current`. It runs in zsh, and in the bash 3.2 of macOS. */
function walk({ commands, valuePlaces, candidates }: Grammar, shown: (candidate: Candidate) => string): string {
  const arms = candidates.map(([place, offered]) =>
    `    ${posixWord(place)}) offered=(${offered.map(shown).map(posixWord).join(" ")}) ;;`
  );
  return `  local name="" option="" count=0 word
  local -a offered
  for word in "\${before[@]}"; do
    # Bash makes three words of a=b.
    if [[ $word == "=" ]]; then option=\${option:-"="}; continue; fi
    if [[ -n $option ]]; then option=""; continue; fi
    case "$name|$word" in ${valuePlaces.map(posixWord).join("|")}) option=$word; continue ;; esac
    case "\${name:+$name }$word" in ${commands.map(posixWord).join("|")}) name="\${name:+$name }$word"; continue ;; esac
    [[ $word == -* ]] || count=$((count + 1))
  done
  [[ -z $option && $current == -* ]] && option=-
  case "$name|\${option:-$count}" in
${arms.join("\n")}
  esac`;
}

export function bashScript(grammar: Grammar): string {
  return `${FUNCTION}() {
  local current=\${COMP_WORDS[COMP_CWORD]}
  local -a before=("\${COMP_WORDS[@]:1:COMP_CWORD-1}")
  [[ $current == "=" ]] && current=""
${walk(grammar, ({ word }) => word)}
  COMPREPLY=()
  for word in "\${offered[@]}"; do
    if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
  done
}
complete -o default -F ${FUNCTION} ${PROGRAM_NAME}`;
}

export function zshScript(grammar: Grammar): string {
  return `#compdef ${PROGRAM_NAME}
${FUNCTION}() {
  local -a before=("\${(@)words[2,CURRENT-1]}")
  compset -P 1 '--*=' && before+=("\${IPREFIX%=}")
  local current=$PREFIX
${walk(grammar, ({ word, help }) => help ? `${word}:${help}` : word)}
  if (( $#offered )); then _describe ${PROGRAM_NAME} offered; else _files; fi
}
# The first branch is for a file in fpath, and the second for a script that is sourced.
if [[ $funcstack[1] == ${FUNCTION} ]]; then ${FUNCTION} "$@"; else compdef ${FUNCTION} ${PROGRAM_NAME}; fi`;
}
