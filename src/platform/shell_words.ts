// Quoting for shells. It imports nothing, so that the report's page can use it in a browser.

export function posixWord(word: string): string {
  // zsh takes a word that starts with "=" for the path of a program.
  return /^(?!=)[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function powerShellString(text: string): string {
  // PowerShell takes typographic quotes for quotes too.
  return `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}

export function powerShellWord(word: string): string {
  // Even in quotes this word would stop PowerShell's parsing, and vanish. In an array it is only text.
  if (word === "--%") return "@('--%')";
  // A bare word that starts with a dash is split at a dot or a colon.
  return /^(-[\w-]*|[\w:\\/.][\w:\\/.-]*)$/.test(word) ? word : powerShellString(word);
}
