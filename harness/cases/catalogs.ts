import type { Catalog, ColumnOrder } from "../../spec/model/catalog.js";
import type { Dialect } from "../../spec/model/dialect.js";
import { located } from "../../spec/model/errors.js";
import { parseCatalog } from "../../spec/readers/sql/index.js";
import type { Source } from "../io/source.js";

/** Cases of one schema come together, so a few are enough, and memory does not grow with a run. */
const KEPT = 16;
const recent: {
  readonly text: string;
  readonly dialect: Dialect;
  readonly order: ColumnOrder;
  readonly catalog: Catalog;
}[] = [];

/** Parses a schema once per thread. The SQL parser must be loaded. */
export function catalogOf(
  { text, file }: Source,
  dialect: Dialect,
  order: ColumnOrder = "declared",
): Catalog {
  const known = recent.find(
    (entry) => entry.dialect === dialect && entry.order === order && entry.text === text,
  );
  if (known) return known.catalog;
  const catalog = located({ file }, () => parseCatalog(text, dialect, order));
  recent.unshift({ text, dialect, order, catalog });
  recent.length = Math.min(recent.length, KEPT);
  return catalog;
}
