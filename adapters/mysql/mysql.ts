/** MySQL itself: rules are the flags of `optimizer_switch`, and each database is loaded in a transaction. */
import type { Table } from "../../spec/model/catalog.js";
import { typeName, type SqlType } from "../../spec/model/types.js";
import { describePlan } from "../shared/rules.js";
import {
  columnList,
  commonTypeSql,
  backticked,
  tableKeysSql,
  type OpenServer,
  type Flavor,
} from "./flavor.js";
import type { Link, Refusal } from "./link.js";

/** By code point, with trailing spaces significant, as in relcheck's model. */
const COLLATION = "utf8mb4_0900_bin";
/** The default of MySQL 8 and 9, whatever this server's own. */
const SQL_MODE =
  "ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION";
/** Longer text cannot be part of a key, and a few such columns would not fit in a row. */
const LONGEST_VARCHAR = 255;
/** This flag chooses another optimizer, and is no rule of either. */
const OTHER_OPTIMIZER = "hypergraph_optimizer";

/** Several rows from a scalar subquery, a wrong date, and a logarithm's domain. */
const DATA_ERRORS = [1242, 1525, 3020];
const INTERNAL_ERRORS = [1030, 1032, 1105, 1815];

function typeSql(type: SqlType, isKey: boolean): string {
  const isShort = type.kind === "text" && (type.length ?? Infinity) <= LONGEST_VARCHAR;
  return commonTypeSql(type) ?? (isShort ? typeName(type) : isKey ? `VARCHAR(${LONGEST_VARCHAR})` : "TEXT");
}

/** A foreign key matters to MySQL's optimizer only through the index that it brings. */
function createTableSql(table: Table): string {
  const { columns, keys, foreignKeys } = table;
  const indexed = [...keys, ...foreignKeys.map((key) => key.columns)].flat();
  const elements = [
    ...columns.map(
      ({ name, type, notNull }, i) =>
        `${backticked(name)} ${typeSql(type, indexed.includes(i))}${notNull ? " NOT NULL" : ""}`,
    ),
    ...tableKeysSql(table),
    ...foreignKeys.map((key) => `KEY ${columnList(table, key.columns)}`),
  ];
  return `CREATE TABLE ${backticked(table.name)} (${elements.join(", ")}) ENGINE=InnoDB`;
}

async function failure({ errno, sqlState }: Refusal): ReturnType<OpenServer["failure"]> {
  if (DATA_ERRORS.includes(errno) || sqlState.startsWith("22")) return "dataError";
  return INTERNAL_ERRORS.includes(errno) ? "error" : "unsupported";
}

async function open(link: Link): Promise<OpenServer> {
  await link.run(`SET NAMES utf8mb4 COLLATE ${COLLATION}`);
  await link.run(`SET sql_mode = '${SQL_MODE}', time_zone = '+00:00', div_precision_increment = 4`);
  await link.run("SET sql_select_limit = 18446744073709551615");
  const [[version, switches]] = await link.rows("SELECT VERSION(), @@optimizer_switch");
  const flags = String(switches)
    .split(",")
    .map((flag) => flag.split("="))
    .filter(([name]) => name !== OTHER_OPTIMIZER);
  const rules = flags.map(([name]) => name);
  const enable = (enabled: readonly string[]): Promise<unknown> =>
    link.run(
      `SET optimizer_switch = '${rules.map((rule) => `${rule}=${enabled.includes(rule) ? "on" : "off"}`)}'`,
    );
  return {
    name: `MySQL ${version}`,
    rules,
    defaults: flags.flatMap(([name, value]) => (value === "on" ? [name] : [])),
    spreads: [],
    enable,
    describe: (sql, enabled, watch) =>
      describePlan(
        enabled,
        async (some) => {
          await enable(some);
          const [[tree]] = await link.rows(`EXPLAIN FORMAT=TREE ${sql}`);
          return String(tree).replace(/ +\(cost=[^)]*\)/g, "");
        },
        watch,
      ),
    async createTables(tables) {
      for (const table of tables) await link.run(createTableSql(table));
    },
    dropTable: (name) => link.run(`DROP TABLE IF EXISTS ${name}`),
    async withEmpty(_, action) {
      await link.run("BEGIN");
      try {
        return await action();
      } finally {
        // If the connection is lost, the error that says so is the one to report.
        await link.run("ROLLBACK").catch(() => {});
      }
    },
    failure,
  };
}

export const MYSQL: Flavor = {
  dialect: "mysql",
  features: ["groupConcat", "bitwise", "recursion", "aliasInOrder"],
  watches: true,
  variable: "RELCHECK_MYSQL_URL",
  example: "mysql://user:password@host:3306",
  database: {
    create: (database) => `CREATE DATABASE ${database} COLLATE ${COLLATION}`,
  },
  options: /^optimizer_(prune_level|search_depth)$|_buffer_size$/,
  open,
};
