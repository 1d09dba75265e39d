import { PROGRAM_NAME } from "../../platform/program.ts";
import { powerShellString } from "../../platform/shell.ts";
import type { Grammar } from "./grammar.ts";

function list(words: string[]): string {
  return `@(${words.map(powerShellString).join(", ")})`;
}

/** PowerShell offers file names by itself when a completer offers nothing. */
export function powerShellScript({ commands, valuePlaces, candidates }: Grammar): string {
  const arms = candidates.map(([place, offered]) => {
    // A completion must have a tooltip.
    const entries = offered.map(({ word, help }) => `${powerShellString(word)} = ${powerShellString(help || word)}`);
    return `        ${powerShellString(place)} { [ordered]@{ ${entries.join("; ")} } }`;
  });
  return `Register-ArgumentCompleter -Native -CommandName ${list([PROGRAM_NAME, `${PROGRAM_NAME}.exe`])} -ScriptBlock {
    param($current, $line, $cursor)
    $before = @($line.CommandElements | Select-Object -Skip 1 |
        Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
    $joined = ''
    if ($current -match '^(--[^=]+)=') { $before += $Matches[1]; $joined = $Matches[0] }
    $name = ''; $option = ''; $count = 0
    foreach ($word in $before) {
        if ($option) { $option = '' }
        elseif ("$name|$word" -cin ${list(valuePlaces)}) { $option = $word }
        elseif ("$name $word".Trim() -cin ${list(commands)}) { $name = "$name $word".Trim() }
        elseif (-not $word.StartsWith('-')) { $count++ }
    }
    if (-not $option) { $option = if ($current.StartsWith('-')) { '-' } else { "$count" } }
    $offered = switch -CaseSensitive ("$name|$option") {
${arms.join("\n")}
        default { @{} }
    }
    foreach ($entry in $offered.GetEnumerator()) {
        if (-not "$joined$($entry.Key)".StartsWith($current)) { continue }
        [System.Management.Automation.CompletionResult]::new("$joined$($entry.Key)", $entry.Key, 'ParameterValue', $entry.Value)
    }
}`;
}
