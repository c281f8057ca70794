/** Start-up for a command that checks one case, whose time is nearly all loading. */
import { setFlagsFromString } from "node:v8";
import { loadSqlParser } from "../../../spec/readers/sql/text/parser.js";

export function warmUp(): void {
  // V8 would otherwise optimize the SQL parser after one query, and the process waits for that to exit.
  setFlagsFromString("--wasm-tiering-budget=100000000");
  // It compiles on another thread while our modules load. A failure surfaces where the parser is awaited.
  loadSqlParser().catch(() => {});
}
