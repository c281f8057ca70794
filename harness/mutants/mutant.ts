import type { AnyRule } from "../../reference-impl/planner/driver/rule.js";
import type { DialectName } from "../../spec/model/dialect.js";
import type { Operand } from "../optimizers/index.js";

/** What generated queries must be over, and look like, for a break that they would too seldom reach. */
export interface Habitat {
  readonly tables?: { readonly ddl: string; readonly dialect: DialectName };
  /** Every query has these features of the generator. */
  readonly features?: readonly string[];
  readonly operands: Operand;
}

/** The reference planner, broken in one way. */
export interface Mutant {
  /** `Rule/what-is-wrong`. For a dropped guard, `Rule/without-guardName`. */
  readonly id: string;
  readonly description: string;
  /** Stands in for the reference rule of the same name. */
  readonly rule: AnyRule;
  readonly droppedGuard?: string;
  readonly habitat?: Habitat;
  /** The upstream fix whose bug this repeats, such as `CALCITE-7645`. */
  readonly upstream?: string;
}
