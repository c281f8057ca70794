/** What gives each dialect its meaning. */
import type { DialectName } from "../../spec/model/dialect.js";
import { dorisRecording } from "./doris-manual.js";
import type { RealEngine } from "./engines/engine.js";
import { readRecording, type Recording } from "./recording.js";

export interface Source {
  readonly dialect: DialectName;
  /** Loads the engine's client only now. Absent if no engine is run. */
  open?(): Promise<RealEngine>;
  /** Probes, by their keys, on which the model does not follow the engine. A test holds that it still does not. */
  readonly faults: readonly (readonly [probes: RegExp, what: string])[];
  /**
   * The runtime fails on much that its planner accepts, and answers in storage types. Such a failure is
   * no answer, and a number or an instant is compared whatever its type.
   */
  readonly isPartial?: boolean;
  /** The `SET` statements that stand before each probe. */
  readonly settings?: string;
}

const PINOT_FAULTS: Source["faults"] = [
  [/^(SUM|AVG)\(DISTINCT/, "it counts a value twice"],
  [/^TRUNCATE.* over \(big/, "it goes through a double"],
  [/^9223372036854775808 /, "the literal wraps around"],
];
/** Without null handling the model claims nothing where it would give NULL. */
const PINOT_NULL_FAULTS: Source["faults"] = [
  [/^(VAR|STDDEV)_SAMP\(a\) over \((count|int|double)/, "one row gives -Infinity for NULL"],
];

const pinot = (stage: "leaf" | "later", faults: Source["faults"], settings = ""): Source => ({
  dialect: "pinot",
  settings,
  open: async () => (await import("./engines/adapter.js")).openPinot(stage, settings),
  faults: [...PINOT_FAULTS, ...faults],
  isPartial: true,
});

/** By the name of their file in answers/. */
export const SOURCES: Readonly<Record<string, Source>> = {
  standard: {
    dialect: "standard",
    open: async () => (await import("./engines/postgres.js")).openPostgres(),
    faults: [],
  },
  calcite: {
    dialect: "calcite",
    open: async () => (await import("./engines/adapter.js")).openCalcite(),
    faults: [
      [/^CONCAT_WS/, "it leaves a separator after the last part if a NULL follows"],
      [/^(FLOOR|CEIL)\(a TO (HOUR|MINUTE|SECOND)\) over \(date/, "it takes days for milliseconds"],
      [/^a [=<] '[\d.]+' over \(fine/, "it compares with text at a scale that the column overflows"],
      [/^NTH_VALUE/, "it looks beyond the frame"],
      [/^CASE a WHEN 2 THEN 'x'/, "the adapter's type system does not pad, where the default one does"],
    ],
  },
  pinot: pinot("leaf", PINOT_NULL_FAULTS),
  "pinot-later": pinot("later", [...PINOT_NULL_FAULTS, [/^a IN \(2, 7\) over \(dec/, "2.00 is not in it"]]),
  "pinot-no-nulls": pinot("leaf", [], "SET enableNullHandling=false; "),
  mysql: {
    dialect: "mysql",
    open: async () => (await import("./engines/mysql.js")).openMysql(),
    faults: [],
  },
  doris: { dialect: "doris", faults: [] },
};

export const recordingOf = (name: string): Recording =>
  name === "doris" ? dorisRecording() : readRecording(name);
