/** Reads a database out of a solver's model. It need not be a faithful one, since it is run before it counts. */
import { tableKey } from "../../spec/model/catalog.js";
import { fromScaled, tenTo } from "../../spec/model/exact.js";
import { compareValues } from "../../spec/model/order.js";
import { isReal, TEXT, type SqlType } from "../../spec/model/types.js";
import { MS_PER_DAY, NAN, type Value } from "../../spec/model/values.js";
import type { Database } from "../../spec/program/program.js";
import type { Formula, Term } from "../smt/formula.js";
import type { Fraction, Model } from "../smt/solve.js";
import { countsMicroseconds, MICROSECONDS_PER_MS, type Cell } from "../values/cells.js";
import type { BoundedDatabase } from "./bounded.js";

const FRACTION_DIGITS = 20;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!"];
/** From 1900 to about 2100. */
const USUAL_DAYS = { from: -25_567, to: 47_500 };
const MICROSECONDS_PER_SECOND = 1_000_000;
const SECONDS_PER_DAY = MS_PER_DAY / 1000;

function storedCells({ tables }: BoundedDatabase): [Cell, SqlType][] {
  return [...tables].flatMap(([{ columns }, rows]) =>
    rows.flatMap(({ cells }) =>
      [...cells].map(([position, cell]): [Cell, SqlType] => [cell, columns[position].type]),
    ),
  );
}

export function termsOf(database: BoundedDatabase): Term[] {
  const rows = [...database.tables.values()].flat();
  const cells = storedCells(database).flatMap(([{ isNull, value }]) => [isNull, value]);
  return [...new Set([...rows.flatMap(({ present, worker }) => [present, worker]), ...cells])];
}

/** That dates and times are ones that every engine can store. */
export function isOrdinary(f: Formula, database: BoundedDatabase): Term {
  const limits = storedCells(database).map(([{ value }, { kind }]) => {
    const inDays = (term: Term, from: number, to: number, perDay: number): Term =>
      f.within(term, f.number(from * perDay), f.number(to * perDay));
    if (kind === "date") return inDays(value, USUAL_DAYS.from, USUAL_DAYS.to, 1);
    if (kind !== "time" && kind !== "timestamp") return f.true;
    const seconds = f.unknown(`seconds ${value.id}`, "Int");
    const { from, to } = kind === "time" ? { from: 0, to: 1 } : USUAL_DAYS;
    return f.and(
      f.equal(value, f.multiply(seconds, f.number(MICROSECONDS_PER_SECOND))),
      inDays(seconds, from, to, SECONDS_PER_DAY),
    );
  });
  return f.all(limits);
}

const approximate = ({ numerator, denominator }: Fraction): number =>
  Number(fromScaled((numerator * tenTo(FRACTION_DIGITS)) / denominator, FRACTION_DIGITS));

/** A short text for each number, in the same order among the constants. */
function textsFor(places: readonly number[], constants: readonly string[]): Map<number, string> {
  const texts = new Map(constants.map((text, place) => [place, text]));
  const isBelow = (a: string | undefined, b: string | undefined): boolean =>
    a === undefined || b === undefined || compareValues(a, b, TEXT) < 0;
  let previous: string | undefined;
  for (const place of [...new Set([...texts.keys(), ...places])].sort((a, b) => a - b)) {
    const [low, high] = [previous, constants.at(Math.max(0, Math.ceil(place)))];
    const stems = Array.from({ length: (low?.length ?? 0) + 1 }, (_, length) => low?.slice(0, length) ?? "");
    const options = [...stems.flatMap((stem) => LETTERS.map((letter) => stem + letter)), ""];
    previous =
      texts.get(place) ?? options.find((text) => isBelow(low, text) && isBelow(text, high)) ?? `${place}`;
    texts.set(place, previous);
  }
  return texts;
}

function numberOf(fraction: Fraction, type: SqlType): Value {
  const { numerator, denominator } = fraction;
  if (type.kind === "double") {
    if (numerator / denominator > tenTo(309)) return NAN;
    return isReal(type) ? Math.fround(approximate(fraction)) : approximate(fraction);
  }
  const unit = BigInt(countsMicroseconds(type) ? MICROSECONDS_PER_MS : 1);
  const digits = type.scale ?? FRACTION_DIGITS;
  return fromScaled((numerator * tenTo(digits)) / (denominator * unit), digits);
}

/** A column that the formula does not mention is NULL. */
export function databaseOf(database: BoundedDatabase, { values, texts: constants }: Model): Database {
  const fractionOf = (term: Term): Fraction => {
    const value = values.get(term);
    return typeof value === "object" ? value : { numerator: 0n, denominator: 1n };
  };
  const places = storedCells(database).flatMap(([{ value }, { kind }]) =>
    kind === "text" ? [approximate(fractionOf(value))] : [],
  );
  const texts = textsFor(places, constants);
  const valueOf = (cell: Cell | undefined, type: SqlType): Value => {
    if (!cell || values.get(cell.isNull) === true) return null;
    if (type.kind === "boolean") return values.get(cell.value) === true;
    const fraction = fractionOf(cell.value);
    return type.kind === "text" ? (texts.get(approximate(fraction)) ?? "") : numberOf(fraction, type);
  };
  return new Map(
    [...database.tables].map(([table, rows]) => [
      tableKey(table),
      rows
        .filter(({ present }) => values.get(present) === true)
        .map(({ cells, worker }) => ({
          values: table.columns.map(({ type }, position) => valueOf(cells.get(position), type)),
          worker: approximate(fractionOf(worker)),
        })),
    ]),
  );
}
