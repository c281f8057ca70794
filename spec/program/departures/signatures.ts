/** What calibration vouches for is a function over kinds of arguments, such as `abs(decimal)`. */
import type { DialectName } from "../../model/dialect.js";
import { doubtThat, type Doubt } from "../../model/doubt.js";
import { isStructural } from "../../model/library-functions.js";
import { CALIBRATED } from "./calibrated.js";
import { COMPARING, type Site, type SiteName } from "./departure.js";

/**
 * These pass values on or count rows, and mean the same for every type and engine. Those of sketches are
 * a stand-in for any engine's, and those that only a restatement builds are calibrated through it.
 */
const STRUCTURAL =
  /^(and|or|not|is_(not_)?(null|true|false)|case|coalesce|throw_unless|within_budget|unknown|volatile|sketch.*|(raw_)?(hll|hll_plus|theta)|distinct_count|percentile|count|any_value|single_value|literal_agg|grouping|row_number|(dense_|percent_)?rank|cume_dist|ntile|lag|lead|(first|last|nth)_value|readable|leading_number)$/;

const ALIKE: Partial<Record<SiteName, string>> = {
  ...Object.fromEntries([...COMPARING, "search"].map((name) => [name, "compare"])),
  sum0: "sum",
  concat_operator: "concat",
};

/** Undefined for a use that needs no calibration. */
export function signatureOf({ name, args, type }: Site): string | undefined {
  const kinds = args.map((arg) => arg.type.form ?? arg.type.kind);
  if (STRUCTURAL.test(name) || isStructural(name) || kinds.includes("null")) return undefined;
  const [first] = args;
  if (name === "cast") return first.type.kind === type.kind ? undefined : `cast(${kinds[0]}->${type.kind})`;
  const hasUnit = name === "extract" || name === "date_trunc" || name === "timestamp_diff";
  const unit = hasUnit && first.kind === "literal" ? [String(first.value)] : [];
  return `${ALIKE[name] ?? name}(${[...unit, ...new Set(kinds.slice(unit.length).sort())].join()})`;
}

const doubts = new Map<string, Doubt>();
const known = new Map<DialectName, ReadonlySet<string>>();

/** Undefined if the dialect's engine was compared on this signature. */
export function uncalibrated(
  signature: string,
  dialect: DialectName,
  spelling = signature,
): Doubt | undefined {
  if (!known.has(dialect)) known.set(dialect, new Set(CALIBRATED[dialect].split(/\s+/)));
  if (known.get(dialect)?.has(signature)) return undefined;
  const shown = spelling.toUpperCase().replace("->", " AS ").replaceAll(",", ", ");
  const assumption = `${shown} has its usual meaning in the ${dialect} dialect`;
  if (!doubts.has(assumption))
    doubts.set(assumption, doubtThat(assumption, "it was never compared with that engine"));
  return doubts.get(assumption);
}

/** Forms of CASE, values of the session, volatile functions, and the parser's own names for syntax. */
const NEEDS_NO_CALIBRATION =
  /^(nvl2?|ifnull|i?if|isnull|now|curdate|rand(om|_integer)?|stageid|workerid|nextval|reqid|(gen_random_)?uuid.*|clock_timestamp|date_ceil|date_trunc|btrim|position|\W.*)$/;

/** How the calibrated list spells the name of a function. Undefined if it need not be there. */
export function listedName(name: string): string | undefined {
  return NEEDS_NO_CALIBRATION.test(name) ? undefined : name.replaceAll("_", "").toUpperCase();
}

/** Engines give one name several meanings, so a name must have been compared as well as what it stands for. */
export function uncalibratedName(name: string, dialect: DialectName): Doubt | undefined {
  const listed = listedName(name);
  return listed === undefined ? undefined : uncalibrated(listed, dialect, name);
}
