/** The page's style sheet, for light and dark. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --inset: #f6f7f9; --text: #1c2128; --muted: #5c6672; --line: #d5dae1; --edge: #9aa4b1;
  --red: #c0222f; --red-soft: #fdecee; --green: #17753a; --green-soft: #e4f5e9; --amber: #8a5a00; --amber-soft: #fdf3d7;
  --w0: #0b62c4; --w1: #8a3fd0; --w2: #0a7a77; --w3: #a8500a;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0e1116; --card: #171b22; --inset: #11151b; --text: #e3e8ee; --muted: #97a1ae; --line: #303743; --edge: #5d6877;
    --red: #ff8a8f; --red-soft: #3a1c21; --green: #63d486; --green-soft: #14301f; --amber: #e8bd55; --amber-soft: #372c10;
    --w0: #72b4ff; --w1: #cfa3ff; --w2: #55d3cd; --w3: #ffab66;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0 auto; padding: 24px; max-width: 1400px; background: var(--page); color: var(--text); font: 14px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 22px; }
h3 { margin: 20px 0 8px; display: flex; gap: 12px; align-items: center; color: var(--muted); font-size: 12px; letter-spacing: 0.05em; text-transform: uppercase; }
p { margin: 6px 0; overflow-wrap: anywhere; }
pre, code, table, .id { font-family: var(--mono); font-size: 12.5px; }
pre { margin: 0; padding: 9px 12px; background: var(--inset); border: 1px solid var(--line); border-radius: 6px; white-space: pre-wrap; overflow-wrap: anywhere; }
figure { margin: 0; min-width: 0; max-width: 100%; }
figcaption { margin-bottom: 5px; overflow-wrap: anywhere; }
summary, button { cursor: pointer; }
button, input { font: inherit; color: inherit; background: var(--card); border: 1px solid var(--line); border-radius: 6px; padding: 4px 10px; }
h3 button { padding: 1px 8px; font-weight: 400; }
.muted { color: var(--muted); font-weight: 400; }
.scroll { overflow-x: auto; }
.abreast { display: flex; flex-wrap: wrap; gap: 12px 24px; }
.witness { display: flex; flex-wrap: wrap; column-gap: 56px; }
.witness > section { max-width: 100%; }

.passed { --tone: var(--green); --soft: var(--green-soft); }
.refuted, .mismatch, .invalid, .stale { --tone: var(--red); --soft: var(--red-soft); }
.inconclusive, .unsupported, .error { --tone: var(--amber); --soft: var(--amber-soft); }
.skipped { --tone: var(--muted); --soft: var(--inset); }
/* The original side is the right one, so what it alone has is green. A diff keeps its usual colours. */
.removed, .diff .added { --tone: var(--green); --soft: var(--green-soft); }
.added, .diff .removed { --tone: var(--red); --soft: var(--red-soft); }

.bar { display: flex; gap: 2px; height: 6px; margin: 14px 0; border-radius: 3px; overflow: hidden; }
.bar span { background: var(--tone); min-width: 4px; }
nav { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; margin-bottom: 14px; }
nav input { margin-left: auto; width: 300px; max-width: 100%; }
.chip { border-radius: 999px; color: var(--tone); font-weight: 600; }
.chip[aria-pressed="true"] { background: var(--tone); border-color: var(--tone); color: var(--card); }

.case { margin-bottom: 6px; background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
.case > summary { display: flex; gap: 12px; align-items: baseline; padding: 8px 14px; list-style: none; }
.case > summary::before { content: "▸"; color: var(--muted); }
.case[open] > summary::before { content: "▾"; }
.case[open] > summary { border-bottom: 1px solid var(--line); }
.verdict { flex: none; display: inline-block; width: 100px; padding: 1px 0; border-radius: 999px; background: var(--soft); color: var(--tone); font-size: 12px; font-weight: 600; text-align: center; }
.id { font-weight: 600; overflow-wrap: anywhere; }
.remarks { flex: 1; min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.time { flex: none; font-size: 12px; }
.body { padding: 8px 18px 18px; }
.reason { font-weight: 600; white-space: pre-wrap; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 1px 14px; margin: 8px 0; font-size: 13px; }
dt { grid-column: 1; color: var(--muted); }
dd { grid-column: 2; margin: 0; overflow-wrap: anywhere; }

table { border-collapse: collapse; background: var(--card); }
th, td { padding: 2px 9px; border: 1px solid var(--line); text-align: left; white-space: pre; }
th { background: var(--inset); color: var(--muted); font-weight: 600; }
td.number { text-align: right; }
td.null { color: var(--muted); font-style: italic; }
tr.added, tr.removed { background: var(--soft); }
td.flag { color: var(--tone); font-weight: 600; }
.worker { color: var(--tone); }
.worker::before { content: "● "; }
.w0 { --tone: var(--w0); } .w1 { --tone: var(--w1); } .w2 { --tone: var(--w2); } .w3 { --tone: var(--w3); }

.diff span { display: block; }
.diff .same, .diff .gap { color: var(--muted); }
.diff .added, .diff .removed { background: var(--soft); }
.diff mark { background: var(--tone); color: var(--card); border-radius: 2px; }
.copyable { display: flex; gap: 8px; align-items: start; margin: 6px 0; }
.copyable pre { flex: 1; }

.plans { display: flex; flex-wrap: wrap; gap: 12px; }
.plan { flex: 1 1 auto; min-width: min(100%, 420px); padding: 10px 12px; background: var(--inset); border: 1px solid var(--line); border-radius: 8px; }
.plan > pre { width: 0; min-width: 100%; border: 0; padding: 0 0 6px; }
.stacked .plan { flex-basis: 100%; }
.legend { float: right; color: var(--muted); font-size: 12px; }
.legend::before { content: ""; display: inline-block; width: 10px; height: 10px; margin: 0 5px 0 16px; background: var(--soft); border: 1px solid var(--tone); border-radius: 2px; }
.tree, .tree ul { display: flex; justify-content: center; margin: 0; padding: 0; list-style: none; }
.tree { width: max-content; margin: 4px auto; }
.tree li { position: relative; display: flex; flex-direction: column; align-items: center; }
.tree ul { padding-top: 7px; background: linear-gradient(var(--edge), var(--edge)) center top / 1px 7px no-repeat; }
.tree ul > li { padding: 7px 5px 0; background: linear-gradient(var(--edge), var(--edge)) center top / 1px 7px no-repeat; }
.tree ul > li::before { content: ""; position: absolute; inset: 0 0 auto; border-top: 1px solid var(--edge); }
.tree ul > li:first-child::before { left: 50%; }
.tree ul > li:last-child::before { right: 50%; }
.operator { max-width: 330px; padding: 4px 10px; background: var(--card); border: 1px solid var(--edge); border-radius: 6px; font-size: 12.5px; text-align: center; overflow-wrap: anywhere; }
.operator.added, .operator.removed { background: var(--soft); border-color: var(--tone); }
.operator.diverges { outline: 2px solid var(--red); }
.operator code { display: block; font-size: 11.5px; }
.operator table { margin: 3px auto; font-size: 11.5px; }
.operator th, .operator td { padding: 0 6px; }
.alarm { color: var(--red); font-weight: 700; }
.rows { color: var(--muted); font-size: 11.5px; }
.rows td { color: var(--text); }
.rows td.null { color: var(--muted); }
@media (max-width: 700px) { body { padding: 10px; } .remarks, .time { display: none; } }
`;
