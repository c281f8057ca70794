/** Pure functions from results to text. */
export { renderAnnotations, renderJobSummary } from "./github.js";
export { renderHtml } from "./html/page.js";
export { renderJunit } from "./junit.js";
export type { TerminalStyle } from "./terminal-table.js";
export { renderPretty } from "./terminal-run.js";
export { renderCase, renderSummary } from "./terminal.js";
