/** Calcite's Window prints no DISTINCT or IGNORE NULLS, and no EXCLUDE on a default frame. The other side may show them. */
import type { Doubt } from "../../../model/doubt.js";
import type { ColumnId, Frame, Plan, Window, WindowCall } from "../../../model/plan.js";
import { columnsOf, nodesOf } from "../../../model/traverse.js";
import type { Reading } from "./operator.js";

const hidden = (clause: string): Doubt => ({
  assumption: `a Window has ${clause} where the other side does, which its text does not show`,
  reason: `the results differ only under one reading of a Window, whose text does not show ${clause}`,
});
const DOUBTS = {
  distinct: hidden("DISTINCT"),
  ignoreNulls: hidden("IGNORE NULLS"),
  exclude: hidden("EXCLUDE"),
};

/** A planner computes these from SUM and COUNT. */
const REDUCIBLE = /^(sum0?|avg|var_\w+|stddev_\w+)$/;
const REDUCED = /^(sum0?|count)$/;

export type WindowLayout = Pick<Window, "partitionBy" | "orderBy" | "frame">;

interface Placed {
  readonly layout: WindowLayout;
  readonly call: WindowCall;
  /** Equal for calls that read the same stored columns, in the same window. */
  readonly signature: string;
}

function placedIn(plan: Plan): (layout: WindowLayout, call: WindowCall) => Placed {
  const sources = new Map<ColumnId, string>();
  const sourceOf = (id: ColumnId): string => sources.get(id) ?? "";
  for (const node of nodesOf(plan).toReversed()) {
    if (node.kind === "scan") node.columns.forEach(({ id, name }) => sources.set(id, name));
    if (node.kind !== "project") continue;
    for (const { column, expr } of node.items)
      sources.set(column.id, columnsOf(expr).map(sourceOf).join("+"));
  }
  return (layout, call) => {
    const { partitionBy, orderBy, frame } = layout;
    const columns = [call.args.flatMap(columnsOf), partitionBy, orderBy.map(({ column }) => column)];
    const [args, partition, order] = columns.map((ids) => ids.map(sourceOf));
    const bounds = orderBy.length > 0 ? [frame.start, frame.end] : [];
    return { layout, call, signature: [args, partition.sort(), order, bounds].join(";") };
  };
}

function callsOf(plan: Plan): Placed[] {
  const place = placedIn(plan);
  return nodesOf(plan).flatMap((node) =>
    node.kind === "window" ? node.calls.map((call) => place(node, call)) : [],
  );
}

/** Gives one Window operator's calls the modifiers of their counterparts. */
export class HiddenModifiers {
  private readonly others: readonly Placed[];
  private readonly place: ReturnType<typeof placedIn>;
  /** How many calls of each function and signature have been paired. */
  private readonly paired = new Map<string, number>();

  constructor(
    private readonly reading: Reading,
    input: Plan,
  ) {
    this.others = reading.other ? callsOf(reading.other) : [];
    this.place = placedIn(input);
  }

  /** `framed` says that the text shows the frame, and so its EXCLUDE. */
  restore(
    layout: WindowLayout,
    call: WindowCall,
    framed: boolean,
  ): { call: WindowCall; exclude: Frame["exclude"] } {
    const related = this.others.filter(
      ({ call: { fn } }) => fn === call.fn || (REDUCED.test(call.fn) && REDUCIBLE.test(fn)),
    );
    const counterpart = this.counterpart(this.place(layout, call), related);
    const { guesses } = this.reading;
    const has = (modifier: "distinct" | "ignoreNulls"): boolean =>
      call[modifier] ??
      (call.args.length > 0 &&
        related.some((other) => other.call[modifier]) &&
        guesses.settle(DOUBTS[modifier], counterpart?.call[modifier] === true));
    const excluded = framed
      ? undefined
      : [counterpart, ...related].find((other) => other?.layout.frame.exclude);
    const excludes = excluded && guesses.settle(DOUBTS.exclude, excluded === counterpart);
    return {
      call: {
        ...call,
        ...(has("distinct") && { distinct: true }),
        ...(has("ignoreNulls") && { ignoreNulls: true }),
      },
      exclude: excludes ? excluded.layout.frame.exclude : layout.frame.exclude,
    };
  }

  /** Calls that read alike pair up in the order in which they are written. */
  private counterpart({ call, signature }: Placed, related: readonly Placed[]): Placed | undefined {
    const alike = related.filter((other) => other.signature === signature);
    const candidates = alike.length > 0 ? alike : related;
    const key = `${call.fn} ${alike.length > 0 ? signature : ""}`;
    const earlier = this.paired.get(key) ?? 0;
    this.paired.set(key, earlier + 1);
    return candidates.at(Math.min(earlier, candidates.length - 1));
  }
}
