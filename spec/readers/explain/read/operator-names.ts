/** Which operator a name stands for. */
import { InputError } from "../../../model/errors.js";

/** Calcite's own conventions, and those of the engines whose plans relcheck knows. */
const CONVENTION = /^(?:PinotLogical|FlinkLogical|Logical|Enumerable|Bindable|Physical|Jdbc(?!To))/;
const SUFFIX = /(?:Rel|Prel)$/;
/** These end in an operator's name, and may have its attributes, but mean something else. */
const LOOKALIKE = /(?:(?:Repeat|Recursive)Union|(?:AsOf|Temporal)Join|(?:Table|Window)Aggregate)$/;

/** The user's operator names, each with that of the operator it is read as. */
export type OperatorNames = Readonly<Record<string, string>>;

export interface NamedOperator {
  /** One of `kinds`. */
  readonly kind: string;
  /** Nothing but the name says so. */
  readonly assumed: boolean;
}

export function operatorNamed(
  name: string,
  kinds: readonly string[],
  mapped: OperatorNames = {},
): NamedOperator | undefined {
  if (Object.hasOwn(mapped, name)) {
    const kind = mapped[name].replace(CONVENTION, "");
    if (kinds.includes(kind)) return { kind, assumed: true };
    const message = `the configuration reads ${name} as ${mapped[name]}, which is no operator`;
    throw new InputError(message, {}, `Use one of ${kinds.toSorted().join(", ")}`);
  }
  const bare = name.replace(SUFFIX, "");
  const own = bare.replace(CONVENTION, "");
  if (kinds.includes(own)) return { kind: own, assumed: false };
  const [longest] = kinds.filter((kind) => bare.endsWith(kind)).sort((a, b) => b.length - a.length);
  return longest === undefined || LOOKALIKE.test(bare) ? undefined : { kind: longest, assumed: true };
}
