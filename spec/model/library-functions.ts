/**
 * The functions beyond the core of scalar-functions.ts, by subject. A result is NULL when an argument is,
 * unless stated. Positions count from 1.
 */
import { doubtThat } from "./doubt.js";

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
  /** (array): the element that it holds most often, and of several the first. */
  "most_frequent",
  /** (array): its elements. */
  "multiset_of",
  "multiset_distinct",
  /** (multiset, multiset): the first, less one occurrence of an element for each in the second. */
  "multiset_except",
  /** (array of multisets): the elements of them all. */
  "multiset_fusion",
  /** (array of structs of a key and a value). Of entries with one key, the last stays. */
  "map_of",
  /** (map, key): NULL if it has no such key. */
  "map_value",
] as const;
export type NestedFunction = (typeof NESTED_FUNCTIONS)[number];

export const JSON_FUNCTIONS = [
  /** (document, name): that member of an object, or NULL. */
  "json_member",
  /** (document, index, holders): that element, or NULL. Indexes count from 0, and negative ones from the end. */
  "json_element",
  /** A string's own text, and any other document as it is written. */
  "json_unquoted",
  "json_written",
  /** `object`, `array`, `string`, `number`, `boolean` or `null`. */
  "json_kind",
] as const;
export type JsonFunction = (typeof JSON_FUNCTIONS)[number];

/** What has elements: arrays alone, scalars too, or anything. What is no array is its own only element. */
export const ELEMENT_HOLDERS = ["arrays", "scalars", "anything"] as const;
export type ElementHolders = (typeof ELEMENT_HOLDERS)[number];

export const TEXT_FUNCTIONS = [
  /** Of its UTF-8, in lower-case hexadecimal. */
  "md5",
  /** Of its UTF-8. */
  "octet_length",
  /** (text, separator, n): empty past the last part. A negative n counts from the end, and 0 is an error. */
  "split_part",
  /** (text, pattern, flags), as regex-syntax.ts says: whether it matches anywhere. */
  "regex_test",
  /** (text, pattern, flags, group): that group of the first match, or NULL. */
  "regex_group",
  /** (text, pattern, flags, replacement), in which `\1` is a group and `\&` the match. */
  "regex_replace",
  /** A text as a collation that ignores case compares it, and as one that goes by code point does. */
  "fold_case",
  "by_code_point",
  /** (name of a doubt, value): TRUE, and the run notes that doubt. */
  "doubts",
] as const;
export type TextFunction = (typeof TEXT_FUNCTIONS)[number];

/** Of integers in two's complement. A shift is by its count modulo the width, and never overflows. */
export const BIT_FUNCTIONS = ["bits_and", "bits_or", "bits_xor", "shift_left", "shift_right"] as const;
export type BitFunction = (typeof BIT_FUNCTIONS)[number];

export const TIME_FUNCTIONS = [
  /** (to, from) of two timestamps or two times: a day interval. */
  "time_between",
  /** (time, day interval), wrapping at midnight. */
  "time_add",
  /** A day interval's length, with six fraction digits. */
  "seconds_of",
  /** (timestamp, zone): what clocks there show at an instant, and the instant at which they show a time. */
  "to_zone",
  "from_zone",
] as const;
export type TimeFunction = (typeof TIME_FUNCTIONS)[number];

export type LibraryFunction = NestedFunction | JsonFunction | TextFunction | BitFunction | TimeFunction;

const LIBRARY: readonly LibraryFunction[] = [
  ...NESTED_FUNCTIONS,
  ...JSON_FUNCTIONS,
  ...TEXT_FUNCTIONS,
  ...BIT_FUNCTIONS,
  ...TIME_FUNCTIONS,
];

/** What `doubts` can name. */
export const NAMED_DOUBTS = {
  long_listagg: doubtThat(
    "LISTAGG is cut to the length of its argument's type",
    "Calcite only declares that",
  ),
  signed_bits: doubtThat("a bitwise operator gives a signed number", "MySQL's is unsigned"),
  other_match: doubtThat(
    "a pattern minds letter case, and takes a line break as any other character",
    "the engine may not",
  ),
  far_instant: doubtThat(
    "CONVERT_TZ moves an instant before 1970 or after 2038",
    "MySQL may leave it as it is",
  ),
  loose_text: doubtThat("TRY_CAST reads only the plainest spelling of a value"),
} as const;

/** They are given their NULL arguments. */
export const CONSTRUCTORS: readonly LibraryFunction[] = ["array", "row"];

const NULL_OVER_VALUES: readonly string[] = [
  "item",
  "array_some",
  "array_position",
  "first_in_order",
  "map_value",
  "json_member",
  "json_element",
  "regex_group",
] satisfies LibraryFunction[];

/** Whether it may give NULL although no argument is. */
export const makesNulls = (fn: string): boolean => NULL_OVER_VALUES.includes(fn);

const CALCITE_NAMES: readonly LibraryFunction[] = ["array", "row", "item"];

/** In plan text. A `$` keeps a name apart from an engine's function, whose meaning may differ. */
export const LIBRARY_NAMES = Object.fromEntries(
  LIBRARY.map((fn) => [fn, (CALCITE_NAMES.includes(fn) ? "" : "$") + fn.toUpperCase()]),
) as Readonly<Record<LibraryFunction, string>>;

const STRUCTURAL: readonly string[] = [
  ...CONSTRUCTORS,
  ...["multiset_of", "map_of", "map_value"],
  ...["item", "has_item", "collect", "in_order", "first_in_order", "fold_case", "by_code_point", "doubts"],
];

/** These only hold, pick and order values, alike for every type. Where engines differ, each notes a doubt itself. */
export const isStructural = (fn: string): boolean => STRUCTURAL.includes(fn);
