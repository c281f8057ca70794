/** relcheck's adapter for DuckDB: it runs each query on the data sent, and answers with rows. */
import { createInterface } from "node:readline";
import {
  PROTOCOL_VERSION,
  type Hello,
  type Request,
  type Response,
} from "../../harness/optimizers/protocol.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { Session, type DuckDb } from "./session.js";

async function loadDuckDb(): Promise<DuckDb> {
  try {
    return await import("@duckdb/node-api");
  } catch (error) {
    const cause = (error as Error).message.split("\n")[0];
    console.error(`DuckDB could not be loaded (${cause}).`);
    console.error("Install it beside relcheck: npm install --save-dev @duckdb/node-api");
    process.exit(2);
  }
}

function print(message: Hello | Response): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

const duckdb = await loadDuckDb();
await loadSqlParser();
let session = await Session.open(duckdb);
const name = `DuckDB ${duckdb.version().replace(/^v/, "")}`;
print({ protocol: PROTOCOL_VERSION, name, dialect: "standard", rules: session.optimizers, executes: true });

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line) as Request;
  const answer = await session.answer(request);
  if (answer.error !== undefined) {
    // After an internal error, a database refuses every further query.
    session.close();
    session = await Session.open(duckdb);
  }
  print({ id: request.id, ...answer });
}
