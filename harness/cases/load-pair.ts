/** From a pair's text to its plans. The SQL parser must be loaded. */
import type { ColumnOrder } from "../../spec/model/catalog.js";
import { DIALECTS, type Dialect } from "../../spec/model/dialect.js";
import { InputError, LocatedError, UnsupportedError } from "../../spec/model/errors.js";
import type { Query } from "../../spec/model/query.js";
import { readerOf } from "../../spec/readers/index.js";
import type { Source } from "../io/source.js";
import type { Pair } from "../verifier/index.js";
import type { PairCase } from "./case.js";
import { catalogOf } from "./catalogs.js";

/** Says which text an error's position is in: a file's name does, and else its message must. */
export function within<T>(name: string, { file }: Source, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof LocatedError)) throw error;
    if (file === undefined) error.message = `in the ${name}: ${error.message}`;
    else error.position = { ...error.position, file };
    throw error;
  }
}

/** Pinot's plans hold Calcite's operators too, so any other dialect is the more telling. */
export function pairDialect({ dialect, left, right }: PairCase): Dialect {
  const planned = [left.text, right.text].flatMap((text) => readerOf(text).dialectOf?.(text) ?? []);
  return DIALECTS[dialect ?? planned.find((name) => name !== "calcite") ?? planned[0] ?? "standard"];
}

export function loadPair(testCase: PairCase, order?: ColumnOrder): Pair {
  const dialect = pairDialect(testCase);
  const { defaultSchema, operators } = testCase;
  const catalog = within("schema", testCase.schema, () => catalogOf(testCase.schema, dialect, order));
  const read = (side: "left" | "right", other?: Query): Query =>
    within(`${side} side`, testCase[side], () => {
      const { text } = testCase[side];
      if (text.trim() === "") throw new InputError("there is no query or plan");
      const reader = readerOf(text);
      try {
        return reader.read(text, catalog, dialect, {
          other: other?.plan,
          defaultSchema,
          operators,
        });
      } catch (error) {
        if (!testCase.foreignSql || reader.source !== "sql" || !(error instanceof InputError)) throw error;
        throw new UnsupportedError(`SQL that relcheck cannot read (${error.message})`, error.position);
      }
    });

  // A plan that hides its width takes it from the other side, which is therefore read first.
  const isOpen = (side: "left" | "right"): boolean => {
    const { text } = testCase[side];
    const hides = (): boolean => readerOf(text).hidesWidth?.(text, catalog, dialect, { operators }) === true;
    return within(`${side} side`, testCase[side], hides);
  };
  if (isOpen("left") && !isOpen("right")) {
    const right = read("right");
    return { catalog, dialect, left: read("left", right), right };
  }
  const left = read("left");
  const right = read("right", left);
  const { text } = testCase.left;
  const leans = readerOf(text).hidesClauses?.(text) === true && !isOpen("left");
  return { catalog, dialect, left: leans ? read("left", right) : left, right };
}
