/** The arrays and structs that a column may hold, those worth trying, and simpler ones. */
import { literal, type Literal } from "../../../spec/model/expr.js";
import { isNested, memberAt } from "../../../spec/model/nested-types.js";
import { pack, unpack } from "../../../spec/model/nested-values.js";
import type { Value } from "../../../spec/model/values.js";
import { mix } from "../../../spec/program/choices.js";
import type { Candidates } from "./candidates.js";
import type { Usage } from "./clues.js";
import type { ValueSpace } from "./value-space.js";

const VALUES_PER_LIST = 48;
/** Listed more than once to be drawn more often. */
const LENGTHS = [0, 1, 1, 1, 2, 2, 2, 3, 3, 4];
/** A constant up to this may be a subscript or a length. */
const LONGEST = 12;
const ONE_NULL_IN = 7;

const spaceAt = ({ members, type }: ValueSpace, index: number): ValueSpace =>
  members[type.kind === "array" ? 0 : index];

export function holdsNested(space: ValueSpace, value: Value): boolean {
  const { type } = space;
  if (typeof value !== "string") return false;
  try {
    const members = unpack(value, type);
    const fits = (member: Value, index: number): boolean =>
      member === null ? !memberAt(type, index).notNull : spaceAt(space, index).holds(member);
    const isWhole = type.kind === "array" || members.length === space.members.length;
    return isWhole && members.every(fits) && pack(members, type) === value;
  } catch {
    // A text, or a nested value of another type.
    return false;
  }
}

/** The empty array and then arrays of one, or a struct of simple fields. */
export function simpleNested({ type, members }: ValueSpace, index: number): string {
  if (type.kind === "array") return pack(index === 0 ? [] : [members[0].simple(index - 1)], type);
  return pack(
    members.map((member) => member.simple(index)),
    type,
  );
}

/** With one element fewer, or one member simpler. */
export function simplerNested(space: ValueSpace, value: string): string[] {
  const members = unpack(value, space.type);
  const shorter = space.type.kind === "array" ? members.map((_, index) => members.toSpliced(index, 1)) : [];
  const plainer = members.flatMap((member, index) => {
    const own = spaceAt(space, index);
    const ladder: Value[] = [own.simple(0), own.simple(1), null];
    const rung = ladder.indexOf(member);
    const further = rung < 0 && isNested(own.type) ? simplerNested(own, String(member)) : [];
    return [...(rung < 0 ? ladder : ladder.slice(0, rung)), ...further].map((each) =>
      members.with(index, each),
    );
  });
  return [...shorter, ...plainer].map((each) => pack(each, space.type));
}

function flattened(constant: Literal): Literal[] {
  const { value, type } = constant;
  if (!isNested(type)) return [constant];
  return unpack(String(value), type).flatMap((member, index) =>
    member === null ? [] : flattened(literal(member, memberAt(type, index).type)),
  );
}

export function nestedCandidates(
  space: ValueSpace,
  usage: Usage,
  candidatesOf: (space: ValueSpace, usage: Usage) => Candidates,
): Candidates {
  const { type } = space;
  const constants = [...usage.constants].flatMap(flattened);
  const pools = space.members.map((member) => {
    const { exact, near, plain } = candidatesOf(member, { ...usage, constants: new Set(constants) });
    const fitting = [exact, near, plain].map((list) => list.filter((value) => member.holds(value)));
    const few = [0, 1, 2].map((index) => member.simple(index));
    return [fitting[0], ...fitting, few].filter((list) => list.length > 0);
  });
  const sizes = constants.flatMap(({ value, type }) =>
    type.kind === "integer" && Number(value) > 1 && Number(value) <= LONGEST
      ? [0, 1].map((more) => Number(value) + more)
      : [],
  );
  let drawn = 0;
  const pick = <T>(list: readonly T[]): T => list[mix(++drawn, list.length) % list.length];
  const member = (index: number): Value =>
    !memberAt(type, index).notNull && mix(++drawn, 0) % ONE_NULL_IN === 0
      ? null
      : pick(pick(pools[type.kind === "array" ? 0 : index]));
  const some = (lengths: readonly number[]): string[] =>
    Array.from({ length: VALUES_PER_LIST }, () => {
      const length = type.kind === "array" ? pick(lengths) : pools.length;
      return pack(
        Array.from({ length }, (_, index) => member(index)),
        type,
      );
    });
  // `ARRAY[1, 2]` arrives as its elements, in their order.
  const own = constants
    .map(({ value }) => value)
    .filter((value) => value !== null && space.members[0].holds(value));
  const runs =
    type.kind === "array"
      ? own
          .slice(0, LONGEST)
          .flatMap((_, from) => [1, 2, 3, 4].map((length) => own.slice(from, from + length)))
      : [];
  const written = [...usage.constants].flatMap(({ value }) =>
    value !== null && space.holds(value) ? [value] : [],
  );
  return {
    exact: [...written, ...runs.map((run) => pack(run, type))],
    near: some([...LENGTHS, ...sizes]),
    plain: [...some(LENGTHS), ...[0, 0, 0, 1, 1, 2, 3].map((index) => space.simple(index))],
  };
}
