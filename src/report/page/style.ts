import { type Markup, markup } from "./markup.ts";

/** The series' colours follow Okabe and Ito's palette for colour-blind readers. */
export const STYLE: Markup = markup`
  :root {
    color-scheme: light dark;
    --page: #f4f5f7; --card: #fff; --rule: #dcdfe5; --ink: #1a1f29; --quiet: #565f6e;
    --good: #09624a; --good-wash: #dff3ec; --warn: #7d4c00; --warn-wash: #fdf0d3; --bad: #a62c12; --bad-wash: #fde7e1;
    --blue: #0072b2; --green: #009e73; --red: #d55e00; --purple: #b8608f; --amber: #e69f00;
  }
  @media (prefers-color-scheme: dark) {
    :root {
      --page: #11141a; --card: #1a1f28; --rule: #333b48; --ink: #e7eaf0; --quiet: #a3adbd;
      --good: #6fdcb8; --good-wash: #14352c; --warn: #f3c464; --warn-wash: #3a2e12; --bad: #ffa48c; --bad-wash: #44211a;
      --blue: #56b4e9; --green: #2cc49a; --red: #f57c2b; --purple: #dd93bc;
    }
  }
  * { box-sizing: border-box; margin: 0; min-width: 0 }
  body {
    max-width: 1100px; margin: auto; padding: 24px clamp(12px, 3vw, 32px) 48px; background: var(--page);
    color: var(--ink); font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
  }
  h1 { font-size: 24px; letter-spacing: -.02em }
  h2 { margin: 22px 0 8px; font-size: 17px }
  h3 { font-size: 15px }
  h4, figcaption { font-size: 13px; font-weight: 600 }
  h4 { margin-top: 12px }
  ol, ul { padding: 0; list-style: none }
  code, pre { font: 12px/1.5 ui-monospace, Menlo, Consolas, monospace }
  pre {
    margin-top: 6px; padding: 6px 10px; border-radius: 6px; background: var(--page);
    white-space: pre-wrap; user-select: all;
  }
  header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 8px; margin-bottom: 2px }
  header > .quiet, .stages { margin-left: auto }
  .quiet { color: var(--quiet); font-size: 12.5px; font-weight: 400 }
  .plain { --tone: var(--quiet); --wash: var(--page) }
  .good { --tone: var(--good); --wash: var(--good-wash) }
  .warn { --tone: var(--warn); --wash: var(--warn-wash) }
  .bad { --tone: var(--bad); --wash: var(--bad-wash) }
  nav { display: grid; grid-template-columns: repeat(auto-fit, minmax(160px, 1fr)); gap: 8px; margin-top: 12px }
  nav a, article { border: 1px solid var(--rule); border-radius: 10px; background: var(--card) }
  nav a { padding: 7px 14px; color: var(--tone); text-decoration: none }
  nav a:hover { border-color: var(--tone) }
  nav a.bad { border-color: var(--tone); background: var(--wash) }
  nav b { margin-right: 4px; font-size: 20px }
  nav .plain b { color: var(--ink) }
  article { margin-bottom: 8px; padding: 12px 16px; overflow: hidden }
  .attention { border-left: 4px solid var(--tone) }
  .attention h3 { color: var(--tone) }
  .badge {
    padding: 1px 8px; border-radius: 10px; background: var(--wash); color: var(--tone);
    font-size: 12px; font-weight: 600; white-space: nowrap;
  }
  .empty { padding: 12px 16px; border: 1px dashed var(--rule); border-radius: 10px; color: var(--quiet) }
  article > .empty, .left-out { margin-top: 8px }
  .stages { display: flex; flex-wrap: wrap; color: var(--quiet); font-size: 12.5px }
  .stages li + li::before { content: "→"; margin: 0 6px; color: var(--quiet); font-weight: 400 }
  .stages [aria-current=step] { color: var(--ink); font-weight: 700 }
  .timeline:not(:first-child) { margin-top: 8px }
  .timeline li {
    position: relative; display: grid; grid-template-columns: 140px 1fr auto; gap: 0 12px; align-items: baseline;
    margin-left: 4px; padding: 3px 0 3px 16px; border-left: 2px solid var(--rule);
  }
  .timeline li::before {
    content: ""; position: absolute; left: -5px; top: 10px; width: 8px; height: 8px;
    border-radius: 50%; background: var(--tone);
  }
  .timeline li > :last-child { max-width: 220px }
  .timeline b { font-weight: 600 }
  .timeline p { display: inline; margin-left: 6px }
  .charts { display: grid; grid-template-columns: 3fr 3fr 2fr; gap: 12px 16px; margin: 10px 0 4px; align-items: start }
  .charts .empty:first-child { grid-column: span 2 }
  .plot { padding: 14px 20px 40px 52px }
  .plot > svg { display: block; width: 100%; height: 120px }
  svg { overflow: visible }
  text { fill: var(--quiet); font-size: 11px }
  .grid { stroke: var(--rule) }
  .line { fill: none; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; vector-effect: non-scaling-stroke }
  .risk { stroke: var(--ink); stroke-width: 1.5 }
  .E { stroke: var(--blue) }
  .I { stroke: var(--green); stroke-dasharray: 7 4 }
  .S { stroke: var(--red); stroke-dasharray: 1 4 }
  .V { stroke: var(--purple); stroke-dasharray: 8 4 1 4 }
  .guide-level { stroke: var(--amber); stroke-width: 1; stroke-dasharray: 2 4 }
  .pause-level { stroke: var(--red); stroke-width: 1; stroke-dasharray: 7 4 }
  .ideal { stroke: var(--quiet); stroke-width: 1; stroke-dasharray: 4 4 }
  .guide-mark { fill: var(--amber); stroke: var(--card) }
  .halt-mark { fill: var(--red); stroke: var(--card) }
  .sample { fill: var(--blue); stroke: var(--card) }
  .legend { display: flex; flex-wrap: wrap; gap: 0 12px; color: var(--quiet); font-size: 12px }
  .legend svg { width: 24px; height: 12px; margin-right: 4px; vertical-align: -1px }
  .notes { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr)); gap: 0 8px }
  @media (max-width: 760px) {
    .charts, .timeline li { grid-template-columns: 1fr }
    .charts .empty:first-child { grid-column: auto }
    .timeline p { display: block; margin: 0 }
    header > .quiet, .stages { flex-basis: 100% }
  }
`;
