/** DDL and queries, read into the plan model. */
export { parseCatalog } from "./ddl/catalog.js";
export { parseStatement, type StatementOptions } from "./bind/statement.js";
export { loadSqlParser } from "./text/parser.js";
