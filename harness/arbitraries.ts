/** `relcheck/arbitraries`: the generators, for fast-check properties. docs/library.md describes each export. */
import { loadSqlParser } from "../spec/readers/sql/index.js";

export {
  arbitraryCase,
  arbitraryDatabase,
  arbitraryQuery,
  arbitrarySchema,
  type ArbitraryOptions,
  type GeneratedDatabase,
  type QueryCase,
} from "./app/library/arbitraries.js";

// An arbitrary cannot wait, and these read the schemas that they are given.
await loadSqlParser();
