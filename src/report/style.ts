export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --text: #1b1f27; --faint: #565e6c; --line: #d9dde4; --edge: #7b8494;
  --link: #1450b8; --mark: #ffe680;
  --good: #14622f; --good-wash: #e2f4e7; --warning: #754a00; --warning-wash: #fdf0d2;
  --bad: #a01c1c; --bad-wash: #fde6e4; --neutral-wash: #eaecf0;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11141a; --card: #1a1e26; --text: #e6e9ef; --faint: #a3abb9; --line: #313744; --edge: #7b8494;
    --link: #8db8ff; --mark: #e8cf63;
    --good: #86dba1; --good-wash: #15301f; --warning: #f0c36a; --warning-wash: #382b0e;
    --bad: #ffa39b; --bad-wash: #401b1a; --neutral-wash: #2a2f3a;
  }
}
.good { --tone: var(--good); --wash: var(--good-wash); }
.warning { --tone: var(--warning); --wash: var(--warning-wash); }
.bad { --tone: var(--bad); --wash: var(--bad-wash); }

* { box-sizing: border-box; min-width: 0; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
header, main, footer { padding: 1rem max(1rem, 50% - 32rem); }
h1 { font-size: 1.5rem; line-height: 1.25; margin: .5rem 0; }
h1:focus { outline: none; }
h2 { font-size: 1.15rem; margin: 0 0 .6rem; }
p, figure, blockquote, dl, dd { margin: 0; }
main > p, section > p { margin: .5rem 0; }
ul, ol { list-style: none; margin: 0; padding: 0; }
section { position: relative; margin: 1.5rem 0; }
h1.unseen + section { margin-top: .25rem; }
a { color: var(--link); }
time { white-space: nowrap; }
mark { background: var(--mark); color: #000; }
code, kbd { font: .9em ui-monospace, monospace; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
button, input, select {
  font: inherit; color: inherit; background: var(--card); border: 1px solid var(--edge); border-radius: 6px;
  padding: .25rem .6rem; max-width: 100%;
}
input::placeholder { color: var(--faint); }
button { cursor: pointer; }
button.plain { border: 0; padding: 0; background: none; color: var(--link); text-decoration: underline; }
.faint, .about, dt { color: var(--faint); }
.faint, .count, dt { font-size: .875rem; }
.unseen, .skip:not(:focus) { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }

header {
  display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: .5rem 1rem;
  padding-bottom: 0; background: var(--card); border-bottom: 1px solid var(--line);
}
header strong { font-size: 1.15rem; }
header [role=search] { flex: 0 1 20rem; }
header input { width: 100%; }
header nav { flex-basis: 100%; display: flex; flex-wrap: wrap; gap: 0 1.25rem; }
header nav a { padding: .45rem 0; color: inherit; text-decoration: none; border-bottom: 3px solid transparent; }
header nav a:hover { border-color: var(--line); }
header nav a[aria-current] { border-color: var(--link); font-weight: 600; }
.count { padding: 0 .4rem; border-radius: 1rem; background: var(--neutral-wash); font-weight: 400; }

.card, .rows, .needs, .story, .catches, .empty, .tiles a, figure, table {
  background: var(--card); border: 1px solid var(--line); border-radius: 8px;
}
.card, .empty, .notice, .rows > li, .needs > li, figure { padding: .6rem .9rem; }
.rows > li + li, .needs > li + li { border-top: 1px solid var(--line); }
.notice { border-radius: 8px; background: var(--warning-wash); }
.state {
  padding: .1rem .55rem; border-radius: .8rem; font-size: .875rem;
  color: var(--tone, var(--text)); background: var(--wash, var(--neutral-wash));
}
.aside { position: absolute; top: -.15rem; right: 0; font-size: .875rem; }
main > .aside { position: static; display: block; margin: .5rem 0; }

.rows > li { display: grid; grid-template-columns: 1fr auto 11rem; gap: .2rem 1rem; align-items: baseline; }
.rows a { font-weight: 600; text-decoration: none; }
.rows a:hover { text-decoration: underline; }
.rows .when { text-align: right; }
.needs { border-left: 4px solid var(--warning); }
.commands { display: flex; flex-wrap: wrap; align-items: center; gap: .4rem .6rem; margin-top: .35rem; font-size: .875rem; }
.commands code { flex-basis: 100%; padding: .5rem; border-radius: 6px; background: var(--page); white-space: pre-wrap; user-select: all; }
.tiles { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(14rem, 45%), 1fr)); gap: .6rem; margin-bottom: .6rem; }
.tiles a { display: block; height: 100%; padding: .5rem .9rem; color: inherit; text-decoration: none; }
.tiles a:hover { border-color: var(--edge); }
.tiles strong { display: block; font-size: 1.5rem; line-height: 1.2; color: var(--tone); }
.tiles.brief { display: flex; flex-wrap: wrap; }
.tiles.brief a { padding: .3rem .7rem; }
.tiles.brief strong { display: inline; font-size: 1.15rem; }
.tiles a[aria-current] { border-color: var(--link); }
.commands input { flex: 0 1 18rem; }
.filters { display: flex; flex-wrap: wrap; gap: .6rem; margin: .75rem 0; }
.filters label { flex: 1 1 10rem; display: grid; font-size: .875rem; }
.filters input, .filters select { width: 100%; height: 2.1rem; }
.pager { display: flex; flex-wrap: wrap; justify-content: center; gap: 1rem; margin: 1rem 0; }
.pager > * { padding: .25rem; }

.facts > div { display: grid; grid-template-columns: 12rem 1fr; gap: 0 1rem; align-items: baseline; padding: .1rem 0; }
.facts dd { grid-column: 2; }
.facts dd, blockquote { white-space: pre-wrap; }
.story, .catches { padding: .5rem .9rem; }
:is(.story, .catches) > li { display: grid; grid-template-columns: 12rem 1fr; align-items: baseline; }
:is(.story, .catches) > li > div { position: relative; align-self: stretch; padding: .35rem 0 .35rem 1.1rem; border-left: 2px solid var(--line); }
:is(.story, .catches) > li > div::before {
  content: ""; position: absolute; left: -6px; top: .8rem; width: 10px; height: 10px; border-radius: 50%;
  background: var(--tone, var(--edge));
}
:is(.story, .catches) .when { padding-top: .45rem; align-self: start; }
.story > li[aria-current] { outline: 2px solid var(--link); outline-offset: 2px; border-radius: 4px; }
.said { margin-bottom: .6rem; }
blockquote { margin: .25rem 0; padding: .35rem .7rem; border-radius: 6px; background: var(--page); overflow: hidden; }

.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(17rem, 100%), 1fr)); gap: .6rem; }
svg { display: block; width: 100%; height: 4rem; margin: .5rem 0; overflow: visible; background: var(--page); }
svg * { fill: none; vector-effect: non-scaling-stroke; }
polyline { stroke: var(--link); stroke-width: 2; stroke-linejoin: round; }
.level { stroke: var(--edge); stroke-dasharray: 3 4; }
.halt { stroke: var(--bad); stroke-width: 2; }
table { margin-top: .6rem; padding: .4rem 0; border-spacing: 0; }
th, td { padding: .15rem .9rem; text-align: right; font-weight: 400; }
thead th { font-weight: 600; }

@media (max-width: 44rem) {
  header [role=search] { flex: 1 1 100%; }
  .rows > li { display: flex; flex-wrap: wrap; }
  .rows > li > div { flex-basis: 100%; }
  :is(.story, .catches) > li, .facts > div { display: block; }
  :is(.story, .catches) .when { display: block; }
  .aside { position: static; display: block; margin-bottom: .5rem; }
}
@media print { header nav, header [role=search], .commands, .aside { display: none; } }
`;
