/** Results, as plain data. They are the JSON that `--format json` prints: add fields, never change one. */
import type { JsonValue } from "./values.js";

export const VERDICTS = [
  "passed",
  "skipped",
  "refuted",
  "mismatch",
  "invalid",
  "inconclusive",
  "unsupported",
  "error",
] as const;
export type Verdict = (typeof VERDICTS)[number];

export const EXIT_STATUS: Readonly<Record<Verdict, 0 | 1 | 3>> = {
  passed: 0,
  skipped: 0,
  refuted: 1,
  mismatch: 1,
  invalid: 1,
  inconclusive: 3,
  unsupported: 3,
  error: 3,
};

export type JsonRow = readonly JsonValue[];

export interface WitnessTable {
  /** Its `tableKey`. */
  readonly name: string;
  readonly columns: readonly string[];
  /** For a long table, a summary of `rows`: `count` rows from `first` to `last`, which is absent if they are all alike. */
  readonly runs?: readonly { readonly count: number; readonly first: JsonRow; readonly last?: JsonRow }[];
  readonly rows: readonly JsonRow[];
  /** Positions of the columns that play a part. A display hides the rest. */
  readonly relevant: readonly number[];
  /** The worker that held each row, when the right side ran on a cluster. */
  readonly workers?: readonly number[];
  /** The contents of a materialized view, which follow from the other tables and are not loaded. */
  readonly view?: boolean;
}

/** One operator of a plan, with the rows that left it on the witness. */
export interface OperatorTrace {
  /** Its line of EXPLAIN text. */
  readonly label: string;
  readonly columns: readonly string[];
  /** At most the first 50. */
  readonly rows: readonly JsonRow[];
  readonly rowCount: number;
  readonly workers?: readonly number[];
  /** The lowest operator at which the cluster's rows depart from a single worker's. */
  readonly diverges?: boolean;
  readonly inputs: readonly OperatorTrace[];
}

/** The literal data of a witness: all that running it again needs, beside the queries. */
export interface WitnessData {
  readonly tables: readonly WitnessTable[];
  readonly trial: { readonly seed: number; readonly workers: number };
}

/** "choices" are hashes and ties. "text" is the case of letters beyond ASCII, and the spelling of some numbers. */
export type Callback = "choices" | "decimals" | "sketches" | "text";

export interface Witness extends WitnessData {
  /** Standard SQL that loads the rows into the schema. */
  readonly inserts: string;
  readonly rowCount: number;
  readonly columns: readonly string[];
  readonly left: readonly JsonRow[];
  readonly right: readonly JsonRow[];
  readonly confirmedBy: "sqlite";
  /** The engine, with its version, on which the difference showed too. */
  readonly reproducedOn?: string;
  /** The error that the right side raises in place of an answer. `right` is then empty. */
  readonly rightError?: string;
  /** What the declared functions and the parameters returned. */
  readonly functions?: readonly {
    readonly name: string;
    readonly args: JsonRow;
    readonly result: JsonValue;
  }[];
  /** The rows read the same, and differ as this says of their types. */
  readonly typesOnly?: string;
  /** What SQLite asked JavaScript to compute, while confirming. Absent when it needed nothing. */
  readonly callbacks?: readonly Callback[];
  /** The rows are the same, in an order that the left side forbids. */
  readonly orderOnly?: boolean;
  /** The left side has several right answers. `left` is one of them, and none equals `right`. */
  readonly severalAnswers?: boolean;
  readonly operators?: { readonly left: OperatorTrace; readonly right?: OperatorTrace };
  /** The label of the operator that `diverges`. */
  readonly divergesAt?: string;
  /** What the optimizer was given beside the query. Without it, a replay would test something else. */
  readonly given?: { readonly rules: readonly string[]; readonly variables: readonly string[] };
  /** Where the witness and its sqlite3 script were saved, and the command that runs it again. */
  readonly file?: string;
  readonly scriptFile?: string;
  readonly command?: string;
}

/** A change that leaves the values as they were. Under `--strict` it fails the case. */
export interface Warning {
  readonly kind: "movedError" | "overflow" | "type" | "name";
  readonly message: string;
  /** For the two that are about errors. */
  readonly witness?: Witness;
}

/** That no counterexample exists. It rests on the case's own `assumptions` too. */
export interface Proof {
  /** It covers the databases with at most this many rows in each table. */
  readonly rows: number | "any";
  /** On a cluster: it covers every placement and hash function on up to this many workers. */
  readonly workers?: number;
  /** It was made of this many proofs, from each of the optimizer's plans to the next. */
  readonly steps?: number;
  readonly assumptions?: readonly string[];
}

/** What checking one pair of plans found. */
export interface Outcome {
  readonly verdict: Verdict;
  readonly reason?: string;
  /** Databases on which both sides ran. */
  readonly databases: number;
  /** Databases that showed nothing, by cause. */
  readonly skippedDatabases?: Readonly<Record<string, number>>;
  /** Databases that SQLite ran as well. */
  readonly oracleDatabases?: number;
  readonly assumptions?: readonly string[];
  /** Operators, predicate outcomes and limits that no database reached. */
  readonly unexercised?: readonly string[];
  readonly warnings?: readonly Warning[];
  readonly proof?: Proof;
  /** Why a case that passed has no proof, though one was asked for. */
  readonly unproved?: string;
  /** Things worth knowing that change no verdict. */
  readonly notes?: readonly string[];
  /** Rows that the right side's exchanges moved between workers, over all databases. */
  readonly rowsShuffled?: number;
  readonly witness?: Witness;
}

export interface CaseResult extends Outcome {
  readonly id: string;
  readonly ms: number;
  readonly description?: string;
  /** Where the case stands in its file. */
  readonly file?: string;
  readonly line?: number;
  /** The rule at fault, or the one that this result is about. */
  readonly rule?: string;
  /** How often `rule` fired while fuzzing. */
  readonly fired?: number;
  readonly rulesFired?: readonly string[];
  /** The shortest list of rules that shows a finding in the ordinary planner of an adapter, run once in order. */
  readonly ruleSequence?: readonly string[];
  readonly sql?: string;
  /** Both sides as text, for a case that did not pass. */
  readonly plans?: { readonly left: string; readonly right: string };
  /** The golden text or error, and what the optimizer gave, when they differ. */
  readonly golden?: { readonly expected: string; readonly actual: string; readonly updated?: boolean };
  /** The verdict that counts as a success. Any other exits 1. */
  readonly expect?: Verdict;
  /** A digest of the case's content, by which a baseline knows it. */
  readonly key?: string;
  /** A baseline accepts this verdict, so it does not fail the run. */
  readonly accepted?: { readonly reason?: string };
}

export interface Report {
  readonly formatVersion: 1;
  readonly command: string;
  readonly seed: number;
  /** Which optimizer was tested, or whose plans. */
  readonly optimizer: string;
  readonly results: readonly CaseResult[];
  /** What concerns the run as a whole, such as how many generated queries were unsupported. */
  readonly notes?: readonly string[];
  /** The run was stopped early, so `results` is incomplete. */
  readonly interrupted?: boolean;
  /** Baseline entries that match no failure any more. Each fails the run. */
  readonly stale?: readonly { readonly id: string; readonly key: string; readonly verdict: Verdict }[];
  /** Baseline entries whose cases the run left out. `merge` finds those that no shard saw. */
  readonly unseen?: Report["stale"];
  /** What `--grep` and `--shard` selected. */
  readonly grep?: string;
  readonly shard?: { readonly index: number; readonly count: number };
}

export function caseStatus(result: CaseResult): 0 | 1 | 3 {
  if (result.accepted) return 0;
  if (result.expect !== undefined) return result.verdict === result.expect ? 0 : 1;
  return EXIT_STATUS[result.verdict];
}

export function exitStatus(report: Report): 0 | 1 | 3 {
  const statuses = new Set(report.results.map(caseStatus));
  if (statuses.has(1) || (report.stale?.length ?? 0) > 0) return 1;
  return statuses.has(3) || report.interrupted ? 3 : 0;
}
