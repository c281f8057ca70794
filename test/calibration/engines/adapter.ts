/** Engines that are reached through a built-in adapter, with none of their optional rules. */
import { builtInCommand } from "../../../harness/optimizers/commands.js";
import { Connection } from "../../../harness/optimizers/connection.js";
import type { DialectName } from "../../../spec/model/dialect.js";
import type { EdgeSet } from "../edges.js";
import { COLUMN_NAMES, tableOf, type Cell } from "../probe.js";
import { without, type ProbeTable, type RealEngine, type Reply } from "./engine.js";

const cellOf = (json: unknown): Cell => (json === null ? null : Object.is(json, -0) ? "-0" : String(json));

interface Setting {
  readonly adapter: string;
  readonly dialect: DialectName;
  readonly hold: RealEngine["hold"];
}

async function openAdapter({ adapter, dialect, hold }: Setting): Promise<RealEngine> {
  const connection = new Connection(await builtInCommand(adapter));
  const { hello } = await connection.start();

  async function ask(sql: string, { types, rows }: ProbeTable): Promise<Reply> {
    const columns = [
      { name: "id", type: "INTEGER", nullable: false },
      ...types.map((type, i) => ({
        name: COLUMN_NAMES[i],
        type: type.replace(" PRECISION", ""),
        nullable: true,
      })),
    ];
    const sent = (cell: Cell, index: number): Cell | boolean =>
      cell !== null && types[index] === "BOOLEAN" ? cell === "true" : cell;
    const response = await connection.ask({
      ...{ dialect, sql, options: {}, rules: [], skipRules: [], steps: false },
      schema: tableOf(types),
      tables: [{ name: "t", columns, keys: [], foreignKeys: [] }],
      data: [rows.map((row, id) => [id, ...row.map(sent)])],
    });
    if (response.dataError !== undefined) return "error";
    if (!response.rows) return "refused";
    const [type] = (response as { types?: string[] }).types ?? [""];
    return { type, rows: response.rows.map((row) => row.map(cellOf)) };
  }

  return { name: hello.name, hold, ask, close: () => connection.close() };
}

/** Calcite's decimals have at most 19 digits, and its timestamps milliseconds. */
function holdInCalcite(set: EdgeSet): EdgeSet | undefined {
  if (/DECIMAL\(38|TIMESTAMP\(6/.test(set.type)) return undefined;
  return /REAL|DOUBLE/.test(set.type) ? without(set, /^-0$/) : set;
}

export const openCalcite = (): Promise<RealEngine> =>
  openAdapter({ adapter: "calcite-engine", dialect: "calcite", hold: holdInCalcite });
