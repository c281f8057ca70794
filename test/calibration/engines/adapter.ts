/** Engines that are reached through a built-in adapter, with none of their optional rules. */
import { statementParts } from "../../../harness/optimizers/bare-query.js";
import { calciteCommand } from "../../../harness/optimizers/calcite-build.js";
import { Connection } from "../../../harness/optimizers/connection.js";
import { pinotCommand } from "../../../harness/optimizers/pinot-build.js";
import { DIALECTS, type DialectName } from "../../../spec/model/dialect.js";
import type { EdgeSet } from "../edges.js";
import { COLUMN_NAMES, tableOf, type Cell } from "../probe.js";
import { without, type ProbeTable, type RealEngine, type Reply } from "./engine.js";

const cellOf = (json: unknown): Cell => (json === null ? null : Object.is(json, -0) ? "-0" : String(json));

interface Setting {
  readonly command: readonly string[];
  readonly dialect: DialectName;
  readonly hold: RealEngine["hold"];
  /** What the probes read in place of the table. */
  readonly source?: string;
  readonly settings?: string;
  /** The engine's names of types that the standard spells otherwise. */
  readonly typeNames?: Readonly<Record<string, string>>;
}

async function openAdapter({
  command,
  dialect,
  hold,
  source = "t",
  settings = "",
  typeNames = {},
}: Setting): Promise<RealEngine> {
  const connection = new Connection({ label: `the ${dialect} adapter`, run: [...command, "--execute"] });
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
      ...statementParts(settings + sql.replace(/t$/, source), DIALECTS[dialect]),
      ...{ dialect, rules: [], skipRules: [], steps: false },
      schema: tableOf(types),
      tables: [{ name: "t", columns, keys: [], foreignKeys: [] }],
      data: [rows.map((row, id) => [id, ...row.map(sent)])],
    });
    if (response.dataError !== undefined) return "error";
    if (!response.rows) return "refused";
    const [type] = (response as { types?: string[] }).types ?? [""];
    return { type: typeNames[type] ?? type, rows: response.rows.map((row) => row.map(cellOf)) };
  }

  return { name: hello.name, hold, ask, close: () => connection.close() };
}

/** Calcite's decimals have at most 19 digits, and its timestamps milliseconds. */
function holdInCalcite(set: EdgeSet): EdgeSet | undefined {
  if (/DECIMAL\(38|TIMESTAMP\(6/.test(set.type)) return undefined;
  return /REAL|DOUBLE/.test(set.type) ? without(set, /^-0$/) : set;
}

export async function openCalcite(): Promise<RealEngine> {
  return openAdapter({ command: await calciteCommand(), dialect: "calcite", hold: holdInCalcite });
}

/** Pinot has no DATE, TIME, SMALLINT or CHAR, and a segment stores neither NaN nor -0. */
function holdInPinot(set: EdgeSet): EdgeSet | undefined {
  if (/^(DATE|TIME\(|TIMESTAMP\(6|SMALLINT|CHAR)/.test(set.type)) return undefined;
  return /REAL|DOUBLE/.test(set.type) ? without(set, /NaN|Infinity|^-0$/) : set;
}

const PINOT_TYPES = {
  INT: "INTEGER",
  LONG: "BIGINT",
  FLOAT: "REAL",
  BIG_DECIMAL: "DECIMAL",
  STRING: "VARCHAR",
  STRING_ARRAY: "VARCHAR ARRAY",
};

/** A leaf stage and a later one each have their own implementation of every function. */
export async function openPinot(stage: "leaf" | "later", settings: string): Promise<RealEngine> {
  const source = stage === "leaf" ? "t" : "(SELECT * FROM t ORDER BY id LIMIT 10000) AS t";
  const command = await pinotCommand();
  return openAdapter({
    command,
    dialect: "pinot",
    hold: holdInPinot,
    source,
    settings,
    typeNames: PINOT_TYPES,
  });
}
