/** Reads what follows the columns of CREATE TABLE: Doris's keys, placement and properties. */
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { defaultCollationOf } from "./collations.js";
import type { Cursor } from "./cursor.js";
import { keyOn, type DraftPlacement, type DraftTable, type Site } from "./draft.js";
import { readCollationName } from "./key-parts.js";
import { readPartitions } from "./partitions.js";

export function readProperties(cursor: Cursor, { properties }: DraftPlacement): void {
  for (const property of cursor.list("properties")) {
    const key = property.until("=").map((item) => item.text);
    if (key.length === 0 || !property.take("="))
      throw property.expected('a property, written "name" = "value"');
    const sign = property.take("-") ?? "";
    properties.set(key.join("").toLowerCase(), sign + property.next().text);
    if (!property.done) throw property.expected("a comma");
  }
}

function readDistribution(cursor: Cursor, placement: DraftPlacement): void {
  cursor.take("by");
  if (cursor.take("hash") || cursor.sees("(")) placement.columns = cursor.names("bucket columns");
  else if (!cursor.take("random", "randomly")) throw cursor.expected("HASH(columns) or RANDOM");
}

function readBuckets(cursor: Cursor, placement: DraftPlacement): void {
  if (cursor.take("auto")) return;
  const { text, offset } = cursor.next("a number of buckets");
  if (!/^\d{1,9}$/.test(text) || Number(text) < 1) {
    throw new InputError("BUCKETS must be a positive integer or AUTO", cursor.positionOf(offset));
  }
  placement.buckets = Number(text);
}

function readSortOrder(cursor: Cursor, nullsSortHigh: boolean): DraftTable["sortedBy"] {
  return cursor.list("the sort keys").map((part) => {
    const column = part.name("a column name");
    const descending = part.take("asc", "desc") === "desc";
    const nulls = part.take("nulls first", "nulls last");
    if (!part.done) throw part.expected("ASC, DESC, NULLS FIRST, NULLS LAST or a comma");
    return { column, descending, nullsFirst: nulls ? nulls === "nulls first" : descending === nullsSortHigh };
  });
}

const CHARACTER_SET = ["default character set", "character set", "default charset", "charset"];

/** Options that say nothing about a table's rows or their place. Each takes one value. */
const INERT_OPTIONS = [
  ...["engine"],
  ...["comment", "auto_increment", "row_format", "tablespace", "using", "server", "stored as"],
  ...["location", "key_block_size", "max_rows", "min_rows", "avg_row_length", "checksum", "pack_keys"],
  ...["delay_key_write", "stats_persistent", "stats_auto_recalc", "stats_sample_pages", "compression"],
  ...["encryption", "page_checksum", "transactional", "with", "options", "duplicate key", "order by"],
  ...["cluster by", "rollup", "tblproperties"],
];
const INERT_PHRASES = [",", "without rowid", "without oids", "strict", "on commit preserve rows"];

/** Reads one option, and tells whether there was one. */
export function readTableOption(cursor: Cursor, { draft, table }: Site): boolean {
  const start = cursor.offset;
  const key = cursor.take("unique key", "aggregate key", "primary key");
  if (key) {
    // Doris merges the rows of one key, and takes NULL as a value.
    table.constraints.push({
      ...keyOn(cursor.names("key columns")),
      primary: key === "primary key",
      nullsCollide: true,
    });
  } else if (cursor.take("distributed")) {
    readDistribution(cursor, table.placement);
  } else if (cursor.take("buckets")) {
    readBuckets(cursor, table.placement);
  } else if (cursor.take("properties")) {
    readProperties(cursor, table.placement);
  } else if (cursor.take("auto partition by")) {
    table.partitions = readPartitions(cursor, true);
  } else if (cursor.take("partition by")) {
    table.partitions = readPartitions(cursor, false);
  } else if (cursor.take("sorted by")) {
    table.sortedBy = readSortOrder(cursor, draft.dialect.nullsSortHigh);
  } else if (cursor.take("default collate", "collate")) {
    cursor.take("=");
    table.collation = readCollationName(cursor);
  } else if (cursor.take("inherits")) {
    throw new UnsupportedError("INHERITS", cursor.positionOf(start));
  } else if (cursor.take(...CHARACTER_SET)) {
    cursor.take("=");
    const characterSet = cursor.next("a character set").text;
    table.collation ??= defaultCollationOf(characterSet);
  } else if (cursor.take(...INERT_OPTIONS)) {
    cursor.take("=");
    cursor.next();
  } else {
    return cursor.take(...INERT_PHRASES) !== undefined;
  }
  return true;
}
