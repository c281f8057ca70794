/** The messages of docs/adapters.md. spec/schemas/adapter-*.json define them; these types mirror those. */
import { tableKey, type Catalog, type Placement } from "../../spec/model/catalog.js";
import type { DialectName } from "../../spec/model/dialect.js";
import type { Database } from "../../spec/program/program.js";
import { typeName } from "../../spec/model/types.js";
import { toJson } from "../../spec/model/values.js";
import type { JsonRow } from "../../spec/model/verdict.js";
import type { GoldenForm, RuleDetails } from "./types.js";

export const PROTOCOL_VERSION = 1;

export interface Hello {
  readonly protocol: typeof PROTOCOL_VERSION;
  readonly name: string;
  readonly dialect?: DialectName;
  readonly rules?: readonly string[];
  readonly ruleDetails?: Readonly<Record<string, RuleDetails>>;
  readonly plainPlanner?: string;
  /** Its rules run in an order of its own. These are off unless a request names them, beside the others. */
  readonly optionalRules?: readonly string[];
  /** It orders columns by name and partitions as Pinot does, and takes Pinot's hints and options. */
  readonly storage?: "pinot";
  /** The SQL beyond the common core that `fuzz` may give it. */
  readonly features?: readonly string[];
  readonly golden?: GoldenForm;
  /** It runs queries on the `data` sent, and answers with rows. */
  readonly executes?: boolean;
  /** It answers with plans, but with rows when a request holds `data`. */
  readonly runsPlans?: boolean;
  /** It takes `databases` in a request. */
  readonly batches?: boolean;
  /** It saves work when a request has `watch`. */
  readonly watches?: boolean;
}

export interface WireTable {
  readonly schema?: string;
  readonly name: string;
  readonly columns: readonly { readonly name: string; readonly type: string; readonly nullable: boolean }[];
  readonly keys: readonly (readonly number[])[];
  readonly foreignKeys: readonly {
    readonly columns: readonly number[];
    /** Its position in `tables`. */
    readonly parent: number;
    readonly parentColumns: readonly number[];
  }[];
  /** Absent if a row may be anywhere. */
  readonly placement?: Omit<Extract<Placement, { kind: "hash" }>, "kind">;
  readonly view?: boolean;
}

export interface WireDatabase {
  /** The rows of each of `tables`. */
  readonly data?: readonly (readonly JsonRow[])[];
  /** The worker that holds each of those rows, where a witness depends on it. */
  readonly workers?: readonly (readonly number[])[];
}

export interface Request extends WireDatabase {
  readonly id: number;
  readonly schema: string;
  readonly tables: readonly WireTable[];
  readonly dialect: DialectName;
  readonly sql: string;
  /** What stood before `sql`, such as `EXPLAIN PLAN FOR`. */
  readonly explain?: string;
  readonly options: Readonly<Record<string, string>>;
  readonly rules?: readonly string[];
  readonly skipRules: readonly string[];
  readonly plain?: boolean;
  readonly steps: boolean;
  /** With `steps`: `rulesFired` may leave out any rule but these. The first is the likeliest to fire. */
  readonly watch?: readonly string[];
  /** It stands for one request with each of these, and gets as many responses. */
  readonly databases?: readonly WireDatabase[];
}

export interface WireStage {
  readonly plan?: string;
  readonly sql?: string;
}

export interface Response extends WireStage {
  readonly id: number;
  /** With `plan`: the text for golden files, where it differs. */
  readonly golden?: string;
  readonly rows?: readonly JsonRow[];
  /** The results of running it in other ways, such as over more partitions. Each is judged. */
  readonly otherRows?: readonly (readonly JsonRow[])[];
  /** With `rows`: the engine's type of each column. */
  readonly types?: readonly string[];
  readonly unsupported?: string;
  readonly rejected?: string;
  /** The query raised an error on this data, such as an overflow. */
  readonly dataError?: string;
  readonly error?: string;
  /** The rule that raised `error`. */
  readonly rule?: string;
  readonly initial?: WireStage;
  readonly steps?: readonly (WireStage & { readonly rule: string })[];
  readonly rulesFired?: readonly string[];
  /** With `rows`: the engine's plan in its own words. */
  readonly explain?: string;
}

function wirePlacement(placement: Placement): WireTable["placement"] {
  if (placement.kind !== "hash") return undefined;
  const { columns, buckets, group, stable } = placement;
  return { columns, buckets, group, stable };
}

export function wireTables({ tables }: Catalog): WireTable[] {
  const keys = tables.map(tableKey);
  return tables.map((table) => ({
    schema: table.schema,
    name: table.name,
    columns: table.columns.map(({ name, type, notNull }) => ({
      name,
      type: typeName(type),
      nullable: !notNull,
    })),
    keys: table.keys,
    foreignKeys: table.foreignKeys.map((key) => ({ ...key, parent: keys.indexOf(key.parent) })),
    placement: wirePlacement(table.placement),
    view: table.view && true,
  }));
}

export function wireWorkers({ tables }: Catalog, database: Database): number[][] | undefined {
  const workers = tables.map((table) => (database.get(tableKey(table)) ?? []).map(({ worker }) => worker));
  return workers.flat().some((worker) => worker > 0) ? workers : undefined;
}

export function wireData({ tables }: Catalog, database: Database): JsonRow[][] {
  return tables.map((table) =>
    (database.get(tableKey(table)) ?? []).map(({ values }) =>
      table.columns.map((column, index) => toJson(values[index], column.type)),
    ),
  );
}
