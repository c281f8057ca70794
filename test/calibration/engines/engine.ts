import type { EdgeSet } from "../edges.js";
import type { Cell } from "../probe.js";

/** The table `t`. Its first column is `id`, and `types` are those of the others. */
export interface ProbeTable {
  readonly types: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

export type Reply =
  /** `type` is that of the first column, in the standard spelling. Booleans read `true` and `false`. */
  | { readonly type: string; readonly rows: readonly (readonly Cell[])[] }
  /** It fails on this data. */
  | "error"
  /** It fails on any data: the engine has no such syntax, function or signature. */
  | "refused";

export interface RealEngine {
  /** With its version. */
  readonly name: string;
  /** The set in the engine's own type, without the values that it cannot store. Undefined if it has no such type. */
  hold(set: EdgeSet): EdgeSet | undefined;
  ask(sql: string, table: ProbeTable): Promise<Reply>;
  close(): Promise<void>;
}

export function without(set: EdgeSet, unheld: RegExp): EdgeSet {
  const held = (values: readonly string[]): string[] => values.filter((value) => !unheld.test(value));
  const paired = set.paired === undefined ? undefined : held(set.values.slice(0, set.paired)).length;
  return { type: set.type, values: held(set.values), ...(paired !== undefined && { paired }) };
}
