/** relcheck's adapter for DuckDB: it runs each query on the data sent, and answers with rows. */
import { setFlagsFromString } from "node:v8";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { loadPeer, serve } from "../shared/serve.js";
import { Session, type DuckDb } from "./session.js";

const FEATURES =
  `stringAgg percentiles argMin zones intervals splitPart md5 bitwise recursion bracketedTable groupByAll
  starExcept pivot asofJoin`.split(/\s+/);

// The work is DuckDB's. Optimising the little JavaScript and WebAssembly around it costs more than it saves.
for (const flag of ["--no-opt", "--no-wasm-dynamic-tiering", "--no-wasm-tier-up"]) setFlagsFromString(flag);

let duckdb: DuckDb;
let session: Session;

await serve({
  async start() {
    duckdb = await loadPeer("@duckdb/node-api", () => import("@duckdb/node-api"));
    await loadSqlParser();
    session = await Session.open(duckdb);
    const name = `DuckDB ${duckdb.version().replace(/^v/, "")}`;
    const rules = session.optimizers;
    return { name, dialect: "standard", rules, features: FEATURES, executes: true, watches: true };
  },
  async answer(request) {
    const answer = await session.answer(request);
    if (answer.error !== undefined) {
      // After an internal error, a database refuses every further query.
      session.close();
      session = await Session.open(duckdb);
    }
    return answer;
  },
});
