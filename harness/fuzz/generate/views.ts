/** Materialized views, and queries that are near their definitions: some that they can serve, and some that just miss. */
import type { Draw } from "./draw.js";

export interface ViewCase {
  readonly schema: string;
  readonly sql: string;
}

/** One way to keep time. The base column is `t`, and the view's is `bucket`. */
interface Timeline {
  readonly type: string;
  readonly bucket: string;
  readonly unit: string;
  /** A literal of the base column, for a day of January 1970. */
  readonly literal: (day: number) => string;
}

interface Select {
  /** Absent for a query without grouping. */
  readonly keys?: readonly string[];
  readonly items: readonly string[];
  readonly where: readonly string[];
  readonly having: readonly string[];
}

const DAY_MS = 86_400_000;
const WATERMARK_DAY = 4;
const timestamp = (day: number): string => `TIMESTAMP '1970-01-0${day + 1} 00:00:00'`;

const TIMELINES = {
  days: { type: "INT", bucket: "t", unit: "DAYS", literal: String },
  milliseconds: { type: "BIGINT", bucket: "t", unit: "MILLISECONDS", literal: (day) => String(day * DAY_MS) },
  date: { type: "DATE", bucket: "t", unit: "DAYS", literal: (day) => `DATE '1970-01-0${day + 1}'` },
  truncated: { type: "TIMESTAMP", bucket: "DATE_TRUNC('day', t)", unit: "DAYS", literal: timestamp },
  multiplied: { type: "BIGINT", bucket: "t * 86400000", unit: "MILLISECONDS", literal: String },
} satisfies Record<string, Timeline>;

const KEYS = ["a", "b", "c", "a % 2"];
const COLUMNS = ["a", "b", "c", "x", "y"];
const FILTERS = [
  "a > 1",
  "a > 2",
  "b = 'p'",
  "b <> 'q'",
  "c IS NOT NULL",
  "c IN (1, 2)",
  "a % 2 = 0",
  "x > 0",
];
const HAVINGS = ["SUM(x) > 5", "COUNT(*) > 1", "MIN(x) < 3", "SUM(a) > 5"];
const PLAIN_CALLS = [
  "SUM(x)",
  "COUNT(*)",
  "COUNT(x)",
  "MIN(x)",
  "MAX(b)",
  "SUM(y)",
  "SUM(x) FILTER (WHERE c = 1)",
];
const SKETCH_CALLS = [
  "DISTINCTCOUNTHLL(x)",
  "DISTINCTCOUNTHLL(x, 4)",
  "DISTINCTCOUNTHLLPLUS(b)",
  "DISTINCTCOUNTTHETASKETCH(x)",
];
const UNSTORED_CALLS = ["SUM(a)", "AVG(x)", "COUNT(DISTINCT x)", "MAX(x)"];

function sometimes<T>(draw: Draw, label: string, probability: number, options: readonly T[]): T[] {
  return draw.decide(label, probability) ? draw.sample(options, 1) : [];
}

function drawDefinition(draw: Draw, { bucket, literal }: Timeline): Select {
  const where = [
    ...sometimes(draw, "viewFilter", 0.3, FILTERS),
    ...sometimes(draw, "viewWindow", 0.15, [
      `t < ${literal(WATERMARK_DAY)}`,
      `t <= ${literal(WATERMARK_DAY)}`,
    ]),
  ];
  if (!draw.decide("viewGrouped", 0.7)) {
    return { items: [bucket, ...draw.sample(COLUMNS, draw.integer(1, 4))], where, having: [] };
  }
  const keys = [bucket, ...draw.sample(KEYS, draw.integer(1, 3))];
  const shown = draw.decide("viewHidesKey", 0.15) ? keys.slice(0, -1) : keys;
  const calls = [
    ...draw.sample(PLAIN_CALLS, draw.integer(1, 4), (call) => (PLAIN_CALLS.indexOf(call) < 2 ? 4 : 1)),
    ...sometimes(draw, "viewSketch", 0.45, SKETCH_CALLS),
  ];
  return { keys, items: [...shown, ...calls], where, having: sometimes(draw, "viewHaving", 0.15, HAVINGS) };
}

function selectText({ keys = [], items, where, having }: Select): string {
  const clause = (keyword: string, parts: readonly string[], separator: string): string =>
    parts.length === 0 ? "" : ` ${keyword} ${parts.join(separator)}`;
  return (
    `SELECT ${items.join(", ")} FROM events` +
    clause("WHERE", where, " AND ") +
    clause("GROUP BY", keys, ", ") +
    clause("HAVING", having, " AND ")
  );
}

const stored = (item: string): string => item.replace("DISTINCTCOUNT", "DISTINCTCOUNTRAW");

function viewText(draw: Draw, name: string, definition: Select, { unit }: Timeline): string {
  const items = definition.items.map((item, i) => `${stored(item)} AS ${i === 0 ? "bucket" : `v${i}`}`);
  const properties = draw.decide("viewWatermark", 0.8)
    ? ` PROPERTIES("timeColumn"="bucket", "timeUnit"="${unit}", "watermarkMs"="${WATERMARK_DAY * DAY_MS}")`
    : "";
  return `CREATE MATERIALIZED VIEW ${name}${properties} AS ${selectText({ ...definition, items })};`;
}

function drawWindow(draw: Draw, { literal }: Timeline): string[] {
  const at = literal(WATERMARK_DAY + draw.pick([-1, 0, 0, 0, 1]));
  const windows = {
    open: [],
    below: [`t < ${at}`],
    upTo: [`t <= ${at}`],
    mirrored: [`${at} > t`],
    from: [`t >= ${at}`],
    between: [`t BETWEEN ${literal(1)} AND ${at}`],
    either: [`(t < ${at} OR a = 1)`],
  };
  return windows[
    draw.choose("window", { open: 6, below: 3, upTo: 3, mirrored: 1, from: 1, between: 1, either: 0.5 })
  ];
}

/** The view's own query, or one that differs from it in one clause. */
function nearlyIdentical(draw: Draw, view: Select): Select {
  const items = view.items.map(stored);
  const change = draw.choose("difference", { none: 5, where: 1, having: 1.5, keys: 1.5 });
  if (change === "where") return { ...view, items, where: view.where.length > 0 ? [] : [draw.pick(FILTERS)] };
  if (change === "none" || !view.keys) return { ...view, items };
  if (change === "having")
    return { ...view, items, having: view.having.length > 0 ? [] : [draw.pick(HAVINGS)] };
  return { ...view, items, keys: view.keys.filter((key) => items.includes(key)) };
}

function drawQuery(draw: Draw, view: Select, timeline: Timeline): Select {
  if (draw.decide("identical", 0.25)) return nearlyIdentical(draw, view);
  const isCall = (item: string): boolean => /^(SUM|COUNT|MIN|MAX|DISTINCT)/.test(item);
  const plain = view.items.filter((item) => !isCall(item));
  const onView = FILTERS.filter((filter) => plain.some((item) => filter.startsWith(item)));
  const where = [
    ...(draw.decide("keepsViewFilter", 0.75) ? view.where : []),
    ...sometimes(draw, "residual", 0.4, draw.chance(0.8) ? onView : FILTERS),
    ...drawWindow(draw, timeline),
  ];
  const columns = [
    ...draw.sample(plain, draw.integer(view.keys ? 0 : 1, 2)),
    ...sometimes(draw, "otherColumn", 0.08, KEYS),
  ];
  if (!view.keys || draw.decide("ungrouped", 0.08)) {
    return { items: columns.length > 0 ? columns : plain.slice(0, 1), where, having: [] };
  }
  const weightOf = (call: string): number => (SKETCH_CALLS.includes(call) ? 4 : 1);
  const calls = draw.sample(view.items.filter(isCall), draw.integer(1, 2), weightOf).map((call) => {
    const differs = call.startsWith("DISTINCTCOUNTHLL(") && draw.decide("otherPrecision", 0.4);
    return differs ? SKETCH_CALLS[call === SKETCH_CALLS[0] ? 1 : 0] : call;
  });
  const items = [...columns, ...calls, ...sometimes(draw, "otherCall", 0.08, UNSTORED_CALLS)];
  return { keys: columns, items, where, having: sometimes(draw, "having", 0.3, HAVINGS) };
}

function drawOrder(draw: Draw, { items, keys }: Select): string {
  if (!draw.decide("viewOrder", 0.35)) return "";
  const sortable = items.flatMap((item, i) => (item.includes("RAW") ? [] : [String(i + 1)]));
  const terms = [
    ...sometimes(draw, "hiddenOrder", 0.25, keys ? ["MAX(x)", "COUNT(*)"] : COLUMNS),
    ...sortable.toReversed(),
  ];
  const limit = draw.pick(["", " LIMIT 1", " LIMIT 2", " LIMIT 1 OFFSET 1"]);
  return ` ORDER BY ${terms.map((term) => term + draw.pick(["", " DESC"])).join(", ")}${limit}`;
}

/** For the dialects `pinot` and `doris`. */
export function drawViewCase(draw: Draw): ViewCase {
  const timeline: Timeline =
    TIMELINES[draw.choose("timeline", { days: 5, milliseconds: 1, date: 1, truncated: 1.5, multiplied: 1 })];
  const time = `t ${timeline.type}${draw.decide("timeNotNull", 0.3) ? " NOT NULL" : ""}`;
  const placement = draw.pick(["", "", " DISTRIBUTED BY HASH(a) BUCKETS 4"]);
  const table = `CREATE TABLE events (${time}, a INT, b VARCHAR(4), c INT, x INT, y DECIMAL(6, 2))${placement};`;
  const definitions = Array.from({ length: draw.pick([1, 1, 2, 3]) }, () => drawDefinition(draw, timeline));
  const views = definitions.map((definition, i) => viewText(draw, `view${i + 1}`, definition, timeline));
  const query = drawQuery(draw, draw.pick(definitions), timeline);
  const physical = draw.decide("physical", 0.25) ? "SET usePhysicalOptimizer=true; " : "";
  return {
    schema: [table, ...views].join("\n"),
    sql: `${physical}SET enableMaterializedViewRewrite=true; ${selectText(query)}${drawOrder(draw, query)}`,
  };
}
