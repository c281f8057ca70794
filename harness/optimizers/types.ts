/** What `verify`, `fuzz` and `replay` know of an optimizer, be it the reference planner or an adapter. */
import type { OperatorNames } from "../../spec/readers/explain/index.js";
import type { Catalog } from "../../spec/model/catalog.js";
import type { Dialect } from "../../spec/model/dialect.js";
import { InputError } from "../../spec/model/errors.js";
import type { Engine, EngineAnswer } from "../../spec/program/backend.js";
import type { Database } from "../../spec/program/program.js";
import type { Query, Statement } from "../../spec/model/query.js";

/** `pinot` is "Execution Plan" and Pinot's operators, `calcite` is Calcite's EXPLAIN text, `sql` a query. */
export type GoldenForm = "pinot" | "calcite" | "sql";

/** An operator that a rule matches, over those that it matches below it. docs/adapters.md lists the operators. */
export interface Operand {
  readonly operator: string;
  readonly inputs?: readonly Operand[];
}

/** What an adapter knows of a rule, by which the fuzzer aims at it. */
export interface RuleDetails {
  readonly operands?: Operand;
  /** Rules that tend to expose those operands. */
  readonly helpers?: readonly string[];
  /** Operators that it makes, in forms that SQL alone does not give. */
  readonly produces?: readonly string[];
  /** The engine applies it even when it is not chosen, since it cannot run what the rule matches. */
  readonly required?: boolean;
}

export interface Optimizer {
  /** As reports show it, with its version. */
  readonly name: string;
  /** The meaning that it gives SQL, used unless a case names another. */
  readonly dialect: Dialect;
  /** It means `dialect` whatever a case says, so a difference that is only one of dialect refutes nothing. */
  readonly fixedDialect: boolean;
  readonly rules: readonly string[];
  readonly ruleDetails?: Readonly<Record<string, RuleDetails>>;
  /** The name of the ordinary planner in which it runs a request that is `plain`. */
  readonly plainPlanner?: string;
  /** Present if `rules` of a request join its defaults: those that are off without it. */
  readonly optionalRules?: readonly string[];
  /** The SQL beyond the common core that it takes, by the query generator's names. */
  readonly features?: readonly string[];
  /** It stores tables as Pinot does, and takes Pinot's hints and options. */
  readonly storage?: "pinot";
  /** It answers with rows: an `Execution`. */
  readonly executes?: boolean;
  /** Telling which rules fired costs it work for each, and `watch` spares it the others. */
  readonly watches?: boolean;
  /** Starts the engine that runs its plans, if it has one. */
  openEngine?(): Promise<Optimizer>;
  /** The names of the environment variables that shaped it, such as the one that loads the user's rules. */
  readonly variables?: readonly string[];
  /** The form of `Rewrite.text`. Absent when that text is not meant for golden files. */
  readonly golden?: GoldenForm;
  /** Throws UnsupportedError for a query that it declines, InputError for one that it rejects, else OptimizerError. */
  optimize(request: OptimizeRequest): Promise<Optimized>;
  /** An adapter's own error for a query that relcheck finds wrong, or undefined if it accepts the query. */
  refusal?(request: Omit<OptimizeRequest, "statement">): Promise<string | undefined>;
  /** Its text for a query that relcheck cannot read, so that a changed golden is noticed all the same. */
  goldenOf?(request: Omit<OptimizeRequest, "statement">): Promise<string | undefined>;
  close(): Promise<void>;
}

/** A query to optimize, as plain data. */
export interface OptimizerCase {
  /** DDL text. */
  readonly schema: string;
  /** `schema` as already read, to save reading it again. */
  readonly catalog?: Catalog;
  /** Any `SET` options and `EXPLAIN … FOR`, then the query. */
  readonly sql: string;
  readonly dialect?: Dialect;
  /** What the operators of unknown names in the optimizer's plans are read as. */
  readonly operators?: OperatorNames;
  /**
   * An adapter runs just these, in this order, instead of its defaults. The reference planner, whose
   * phases fix the order, turns them on beside its defaults.
   */
  readonly rules?: readonly string[];
  readonly skipRules?: readonly string[];
  /** Go through `rules` once, in the adapter's `plainPlanner`. A rule may stand in the list twice. */
  readonly plain?: boolean;
}

/** A case that has been read. `readCase` makes one. */
export interface OptimizeRequest extends OptimizerCase {
  readonly catalog: Catalog;
  readonly dialect: Dialect;
  readonly statement: Statement;
  /** Whether to return the plan after each firing. An optimizer may return them unasked, or never. */
  readonly steps?: boolean;
  /** An engine is asked for rows alone: not for its plan, nor beforehand whether it takes the query. */
  readonly rowsOnly?: boolean;
  /** For an optimizer that `watches`: the only rules whose firing matters, the likeliest first. */
  readonly watch?: readonly string[];
  /** The case expects an error, which may be that a hint contradicts the schema. */
  readonly expectsError?: boolean;
  /** For each answer of an adapter. */
  readonly timeoutSeconds?: number;
}

/** A plan or a query that an optimizer produced. Both views are computed on demand. */
export interface Stage {
  text(): string;
  /** Throws a located error if the text cannot be read. */
  query(): Query;
}

export interface Step extends Stage {
  readonly rule: string;
}

export interface Rewrite extends Stage {
  readonly kind: "rewrite";
  /** The optimizer's own reading of the query, before any rule. */
  readonly initial?: Stage;
  /** The text for golden files, where that is not `text`. */
  readonly golden?: string;
  readonly steps: readonly Step[];
  readonly rulesFired: readonly string[];
  /** What `text` says, where `query` comes from the planner's memory and not from that text. */
  readonly printed?: () => Query;
}

/** The answer of an optimizer that shows no plan to check, but runs the query. */
export interface Execution {
  readonly kind: "engine";
  /** Its plan in its own words, for display. */
  text(): string;
  readonly rulesFired: readonly string[];
  /** `skipRules` are disabled on top of the request's. */
  readonly run: Pick<Engine, "batch"> &
    ((database: Database, skipRules?: readonly string[]) => Promise<EngineAnswer>);
}

export type Optimized = Rewrite | Execution;

/** The optimizer crashed, hung or broke the protocol, or one of its rules threw. */
export class OptimizerError extends Error {
  constructor(
    message: string,
    /** The rule that threw. The optimizer itself is then still in working order. */
    readonly rule?: string,
  ) {
    super(message);
    this.name = new.target.name;
  }
}

/** An adapter found the query wrong. The message is its own, for an expected error to match. */
export class Rejection extends InputError {}

/** The adapter crashed, hung or printed something else before it had said hello. */
export class AdapterStartError extends InputError {}
