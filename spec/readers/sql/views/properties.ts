/** The PROPERTIES of CREATE MATERIALIZED VIEW. */
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { MS_PER_DAY } from "../../../model/values.js";

export interface ViewProperties {
  readonly timeColumn?: string;
  /** The length of `timeUnit`. */
  readonly unitMs: number;
  readonly watermarkMs: number;
  readonly rewriteEnabled: boolean;
  readonly stalenessThresholdMs: number;
}

const KNOWN = ["timeColumn", "timeUnit", "watermarkMs", "rewriteEnabled", "stalenessThresholdMs"];

const UNIT_MS: ReadonlyMap<string, number> = new Map([
  ["MILLISECONDS", 1],
  ["SECONDS", 1000],
  ["MINUTES", 60_000],
  ["HOURS", 3_600_000],
  ["DAYS", MS_PER_DAY],
]);

/** The last millisecond of the year 9999. */
const LATEST_MS = 253_402_300_799_999;

function milliseconds(name: string, text = "0", most = Number.MAX_SAFE_INTEGER): number {
  if (/^-?\d+$/.test(text.trim()) && Math.abs(Number(text)) <= most) return Number(text) + 0;
  throw new InputError(`${name} must be a whole number of milliseconds, at most ${most}, but is '${text}'`);
}

/** The keys of `properties` are in lower case. */
export function readProperties(properties: Readonly<Record<string, string | undefined>>): ViewProperties {
  for (const key of Object.keys(properties)) {
    if (key.startsWith("colocate_")) throw new UnsupportedError("a materialized view in a colocate group");
    // Replication changes no result. Any other key may be a misspelling that would.
    if (key.startsWith("replication_") || KNOWN.some((known) => known.toLowerCase() === key)) continue;
    throw new InputError(`unknown property '${key}'`, {}, `The properties are ${KNOWN.join(", ")}`);
  }
  const unitMs = UNIT_MS.get(properties.timeunit?.toUpperCase() ?? "MILLISECONDS");
  if (unitMs === undefined) {
    throw new InputError(
      `unknown timeUnit '${properties.timeunit}'`,
      {},
      `Use one of ${[...UNIT_MS.keys()].join(", ")}`,
    );
  }
  const enabled = properties.rewriteenabled?.toLowerCase() ?? "true";
  if (enabled !== "true" && enabled !== "false") {
    throw new InputError(`rewriteEnabled must be true or false, but is '${properties.rewriteenabled}'`);
  }
  return {
    timeColumn: properties.timecolumn,
    unitMs,
    watermarkMs: milliseconds("watermarkMs", properties.watermarkms, LATEST_MS),
    rewriteEnabled: enabled === "true",
    stalenessThresholdMs: milliseconds("stalenessThresholdMs", properties.stalenessthresholdms),
  };
}
