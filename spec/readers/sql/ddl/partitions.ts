/** Reads PARTITION BY, as Doris, MySQL and pg_dump write it, and binds it. */
import { positionsIn, type Partitions } from "../../../model/catalog.js";
import { allOf, anyOf, literal, predicate, TRUE, type Expr } from "../../../model/expr.js";
import { INTEGER } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { groupOf, is, isParenthesised, raw, splitAt, type Group, type Item } from "../text/tokens.js";
import type { Cursor } from "./cursor.js";
import type { DraftPartitions, DraftTable } from "./draft.js";
import type { RowScope } from "./row-scope.js";

/** With more, the cost of telling them apart outweighs the rest of a search. */
const MOST_BOUND_PARTITIONS = 400;

type Items = readonly Item[];

const listIn = ({ items }: Group): Items[] => splitAt(items, ",").filter((part) => part.length > 0);

export function readPartitions(cursor: Cursor, automatic: boolean): DraftPartitions {
  const { offset } = cursor;
  const method = (cursor.take("range", "list") ?? "other") as DraftPartitions["method"];
  cursor.until("(");
  const parts = listIn(cursor.group("the partition key"));
  if (cursor.take("partitions")) cursor.next();
  const listed = cursor.optionalGroup();
  return { method, parts, listed: listed ? listIn(listed) : [], automatic, offset };
}

/** A bound or a member, with a value for each part of the key. Doris quotes every value, as a string or a name. */
function valuesIn(items: Items): Items[] {
  const values = items.length === 1 && isParenthesised(items[0]) ? listIn(items[0]) : [items];
  return values.map((value) =>
    value.map((item) => (item.kind === "name" ? { ...item, kind: "string" } : item)),
  );
}

class PartitionReader {
  /** Set once some definition could not be read. */
  why?: string;

  constructor(
    private readonly parts: readonly Items[],
    private readonly scope: RowScope,
  ) {}

  /** Whether the definition takes a row that no earlier one took. */
  takes(definition: Items): Expr {
    const at = definition.findIndex((item) => is(item, "values", "from"));
    const [word, first, second] = at < 0 ? [] : definition.slice(at + 1);
    // FROM (low) TO (high) INTERVAL …
    if (is(definition[at], "from") && is(first, "to") && second) return this.between([word], [second]);
    // FOR VALUES FROM (low) TO (high), which takes no NULL.
    if (is(word, "from") && definition.length === at + 5) {
      const present = this.parts.map((_, index) =>
        predicate("not", this.test(index, "=", [raw("null", word)])),
      );
      return allOf([...present, this.between([first], definition.slice(-1))]);
    }
    // A complete set of hash partitions takes every row.
    if (is(word, "with")) return TRUE;
    if (is(word, "less") && second) return this.below(valuesIn([second]));
    if (is(word, "[") && word.kind === "group" && listIn(word).length === 2)
      return this.between(listIn(word)[0], listIn(word)[1]);
    if (is(word, "in") && isParenthesised(first)) {
      const equals = (member: Items): Expr =>
        allOf(valuesIn(member).map((value, index) => this.test(index, "=", value)));
      return anyOf(listIn(first).map(equals));
    }
    // A partition without values takes the rest.
    if (at >= 0) this.why ??= "a form of VALUES that relcheck does not read";
    return TRUE;
  }

  private between(low: Items, high: Items): Expr {
    return allOf([predicate("not", this.below(valuesIn(low))), this.below(valuesIn(high))]);
  }

  /** Keys compare part by part, and NULL is the lowest value. */
  private below(bound: readonly Items[], index = 0): Expr {
    const value = bound.at(index);
    if (value === undefined || is(value[0], "minvalue")) return anyOf([]);
    if (is(value[0], "maxvalue")) return TRUE;
    const isNull = this.test(index, "=", [raw("null", value[0])]);
    const less = anyOf([isNull, this.test(index, "<", value)]);
    return index + 1 === bound.length
      ? less
      : anyOf([less, allOf([this.test(index, "=", value), this.below(bound, index + 1)])]);
  }

  /** Never NULL. */
  private test(index: number, operator: "<" | "=", value: Items): Expr {
    const [part, [at]] = [this.parts.at(index) ?? [], value];
    const operand = groupOf(part, at);
    const items = is(at, "null") ? [operand, raw("is null", at)] : [operand, raw(operator, at), ...value];
    const bound = this.scope.value(items, true);
    if (bound.kind !== "unreadable") return predicate("is_true", bound);
    this.why ??= bound.why;
    return TRUE;
  }
}

/** The engine adds partitions that the DDL does not list. */
function grows({ partitions, placement }: DraftTable): boolean {
  return (
    partitions?.automatic === true ||
    placement.properties.get("dynamic_partition.enable")?.toLowerCase() === "true"
  );
}

/** `FROM (low) TO (high) INTERVAL 1 DAY` stands for many partitions. */
const isSeries = (definition: Items): boolean => is(definition[0], "from");

export function hasSeveralPartitions(table: DraftTable): boolean {
  const listed = table.partitions?.listed;
  return listed !== undefined && (grows(table) || listed.length !== 1 || isSeries(listed[0]));
}

/** Undefined for a table without partitions. */
export function partitionsOf(scope: RowScope): Partitions | undefined {
  const { partitions } = scope.table;
  if (partitions === undefined) return undefined;
  const { parts, listed, method, offset } = partitions;
  const read = scope.mentioned(parts.flat()).map(({ expr }) => expr);
  const columns = positionsIn(scope, read);
  // Where the DDL does not list them, any two values of the key may lie in different partitions.
  const values = parts.map((part) => scope.value(part, true));
  const key = values.every((value) => value.kind !== "unreadable") ? values : read;
  const unlisted = { columns, key, admits: TRUE };
  if (listed.length === 0 || method === "other") return unlisted;

  const reader = new PartitionReader(parts, scope);
  if (listed.length > MOST_BOUND_PARTITIONS) reader.why = `there are more than ${MOST_BOUND_PARTITIONS}`;
  const tests = reader.why === undefined ? listed.map((definition) => reader.takes(definition)) : [];
  if (reader.why !== undefined) {
    if (!grows(scope.table))
      scope.unhonoured(scope.title("list of partitions", offset), reader.why, {
        columns,
        suspects: { row: TRUE },
      });
    return unlisted;
  }
  const branches = tests.flatMap((test, index) => [
    test,
    literal(isSeries(listed[index]) ? null : index, INTEGER),
  ]);
  const position = call("case", [...branches, literal(null, INTEGER)], scope.draft.dialect);
  const outside = key.map((value) =>
    call("case", [predicate("is_null", position), value, literal(null, value.type)], scope.draft.dialect),
  );
  return { columns, key: [position, ...outside], admits: grows(scope.table) ? TRUE : anyOf(tests) };
}
