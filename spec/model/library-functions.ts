/**
 * The functions beyond the core of scalar-functions.ts, by subject. A result is NULL when an argument is,
 * unless stated. Positions count from 1.
 */

export const NESTED_FUNCTIONS = [
  /** (member, …). Never NULL. */
  "array",
  "row",
  /** (array or struct, position): the member there. NULL outside an array. */
  "item",
  "cardinality",
  /** (array, position, most): whether it is that long. A run stops at an array longer than `most`. */
  "has_item",
  "array_concat",
  /** (array, from, to): the elements at those positions and between. */
  "array_slice",
  /** (comparison, array of one, array): the three-valued OR of comparing that one with each. */
  "array_some",
  /** (array, array): whether the first holds all of the second's elements, or any. A NULL is never held. */
  "array_contains",
  "array_overlaps",
  /** (array, array of one): where that one, even a NULL, first is. NULL if nowhere. */
  "array_position",
  /** (array, array of one): without that one, even a NULL. */
  "array_remove",
  /** (array of text, separator): the elements that are not NULL. */
  "array_join",
  /** (text, separator): the parts. An empty separator splits nothing, and an empty text has no parts. */
  "split",
  /**
   * (array of structs, directions, ties): each struct's last field, in the order of the fields before it.
   * See ordered-aggregates.ts.
   */
  "in_order",
  /** The first element of that. */
  "first_in_order",
] as const;
export type NestedFunction = (typeof NESTED_FUNCTIONS)[number];

export type LibraryFunction = NestedFunction;

const LIBRARY: readonly LibraryFunction[] = [...NESTED_FUNCTIONS];

/** They are given their NULL arguments. */
export const CONSTRUCTORS: readonly LibraryFunction[] = ["array", "row"];

const NULL_OVER_VALUES: readonly string[] = [
  "item",
  "array_some",
  "array_position",
  "first_in_order",
] satisfies LibraryFunction[];

/** Whether it may give NULL although no argument is. */
export const makesNulls = (fn: string): boolean => NULL_OVER_VALUES.includes(fn);

const CALCITE_NAMES: readonly LibraryFunction[] = ["array", "row", "item"];

/** In plan text. A `$` keeps a name apart from an engine's function, whose meaning may differ. */
export const LIBRARY_NAMES = Object.fromEntries(
  LIBRARY.map((fn) => [fn, (CALCITE_NAMES.includes(fn) ? "" : "$") + fn.toUpperCase()]),
) as Readonly<Record<LibraryFunction, string>>;
