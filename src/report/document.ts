// The file: a policy that allows only our own script and style, the record as JSON, and that script.
import { createHash } from "node:crypto";
import { withoutProofs } from "../platform/redaction.ts";
import { printable } from "../platform/text.ts";
import { DATA_ELEMENT_ID, type Report } from "./model.ts";
import { STYLE } from "./style.ts";

/** The bundle of page/main.tsx. The build adds this function: see scripts/release/page_script.ts. */
declare function bundledPageScript(): string;

function allowing(code: string): string {
  return `'sha256-${createHash("sha256").update(code).digest("base64")}'`;
}

/** Spells out characters that hide or reorder text. A command is left as it is, or it would not run. */
function readable(key: string, value: unknown, issued: ReadonlySet<string>): unknown {
  if (typeof value !== "string" || key === "posix" || key === "powershell") return value;
  return printable(withoutProofs(value, issued).replaceAll("\r\n", "\n"));
}

/** `issued` are the real session IDs in its texts, which a record of format 2 may hold. */
export function reportDocument(report: Report, issued: ReadonlySet<string>): string {
  const script = bundledPageScript();
  const policy = [
    "default-src 'none'",
    `script-src ${allowing(script)}`,
    `style-src ${allowing(STYLE)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ];
  // With no "<" in it, nothing in the data can end its element.
  const data = JSON.stringify(report, (key, value) => readable(key, value, issued)).replaceAll("<", "\\u003c");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>Report</title>
<style>${STYLE}</style>
</head>
<body>
<div id="page"><p>This report is drawn by its own script. If this stays, save it and open it in a browser.</p></div>
<script type="application/json" id="${DATA_ELEMENT_ID}">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}
