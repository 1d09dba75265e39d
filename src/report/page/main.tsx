/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
// The entry of the script that runs in the reader's browser. Nothing in this folder may use Deno or Node.js.
import { render } from "preact";
import { DATA_ELEMENT_ID, type Report } from "../model.ts";
import { App } from "./app.tsx";
import { Contents, ContentsContext } from "./contents.ts";

const report: Report = JSON.parse(document.getElementById(DATA_ELEMENT_ID)?.textContent ?? "");
const root = document.getElementById("page") as HTMLElement;
root.replaceChildren();
render(
  <ContentsContext.Provider value={new Contents(report)}>
    <App />
  </ContentsContext.Provider>,
  root,
);
