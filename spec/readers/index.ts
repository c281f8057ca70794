/** Every form of text that stands for a query, behind one interface. The SQL parser must be loaded. */
import type { Catalog } from "../model/catalog.js";
import type { Dialect, DialectName } from "../model/dialect.js";
import { UnsupportedError } from "../model/errors.js";
import type { Plan } from "../model/plan.js";
import type { Query } from "../model/query.js";
import { isDorisPlan, parseDorisPlan } from "./doris/index.js";
import {
  hidesClauses,
  hidesWidth,
  looksLikePlan,
  parsePlan,
  planDialect,
  type OperatorNames,
} from "./explain/index.js";
import { foreignFormOf } from "./foreign-plans.js";
import { parseStatement } from "./sql/index.js";

export interface ReadOptions {
  /** The other side of the pair. It supplies the width and types that a plan's text hides. */
  readonly other?: Plan;
  /** The schema in which SQL looks for unqualified table names. */
  readonly defaultSchema?: string;
  /** What a plan's operators of unknown names are read as. */
  readonly operators?: OperatorNames;
}

export interface Reader {
  readonly source: Query["source"];
  /** Whether the text is in this form. It may still be wrong. */
  detects(text: string): boolean;
  /** The dialect that the text gives away. */
  dialectOf?(text: string): DialectName;
  /** Whether the text hides its own width, so that the pair's other side must be read first. */
  hidesWidth?(text: string, catalog: Catalog, dialect: Dialect, options?: ReadOptions): boolean;
  /** Whether the text may hide clauses, which are then taken from the other side. */
  hidesClauses?(text: string): boolean;
  read(text: string, catalog: Catalog, dialect: Dialect, options?: ReadOptions): Query;
}

const SQL: Reader = { source: "sql", detects: () => true, read: parseStatement };

/** Calcite's EXPLAIN text, and Pinot's. */
const EXPLAIN: Reader = {
  source: "plan",
  detects: looksLikePlan,
  dialectOf: planDialect,
  hidesWidth,
  hidesClauses,
  read: parsePlan,
};

const FOREIGN: Reader = {
  source: "plan",
  detects: (text) => foreignFormOf(text) !== undefined,
  read: (text) => {
    const remedy = "Give the query as SQL, or test that engine through an adapter";
    throw new UnsupportedError(
      `a plan in ${foreignFormOf(text)} form, which relcheck does not read`,
      {},
      remedy,
    );
  },
};

const DORIS: Reader = {
  source: "plan",
  detects: isDorisPlan,
  dialectOf: () => "doris",
  read: parseDorisPlan,
};

/** The first that detects a text reads it. */
const PLAN_READERS: readonly Reader[] = [DORIS, FOREIGN, EXPLAIN];

export function readerOf(text: string): Reader {
  return PLAN_READERS.find((reader) => reader.detects(text)) ?? SQL;
}

/** For text that is known to be a plan: what no reader detects is a fault in its text, not in SQL. */
export function planReaderOf(text: string): Reader {
  return PLAN_READERS.find((reader) => reader.detects(text)) ?? EXPLAIN;
}
