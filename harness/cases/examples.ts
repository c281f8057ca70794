/** The queries of a user's file, for the fuzzer to vary: SQL statements, or a golden file of either kind. */
import { findTables } from "../../spec/model/catalog.js";
import { DIALECTS, type Dialect, type DialectName } from "../../spec/model/dialect.js";
import { InputError, located, LocatedError } from "../../spec/model/errors.js";
import { parseStatement } from "../../spec/readers/sql/index.js";
import { tokenize } from "../../spec/readers/sql/text/lexer.js";
import { is, splitAt } from "../../spec/readers/sql/text/tokens.js";
import type { FileSource } from "../io/files.js";
import type { Source } from "../io/source.js";
import { readCalciteXml } from "./calcite-xml.js";
import { catalogOf } from "./catalogs.js";
import { readFixtures } from "./fixtures.js";

interface Written {
  readonly schema: Source;
  readonly sql: string;
  readonly dialect?: DialectName;
  /** Where a table that it names alone is looked for. */
  readonly defaultSchema?: string;
}

export interface Examples {
  readonly queries: readonly {
    readonly schema: string;
    readonly sql: string;
    readonly dialect: DialectName;
  }[];
  /** Says which were left out. */
  readonly notes: readonly string[];
}

function required(schema: Source | undefined, { file }: FileSource): Source {
  if (schema) return schema;
  throw new InputError("the examples have no schema", { file }, "Pass --schema FILE");
}

/** `SET` options go with the query after them. CREATE and ALTER statements add to the schema. */
function statementsOf(source: FileSource, given: Source | undefined, dialect: Dialect): Written[] {
  const { text, file } = source;
  const tokens = located({ file }, () => tokenize(text, dialect.conventions));
  const [queries, definitions]: string[][] = [[], []];
  let options = "";
  const ends = tokens.filter((token) => is(token, ";"));
  for (const [at, [first]] of splitAt(tokens, ";").entries()) {
    if (first === undefined) continue;
    const statement = text.slice(first.offset, ends[at]?.offset);
    if (is(first, "set")) options += `${statement}; `;
    else if (is(first, "create", "alter")) definitions.push(`${statement}\n;`);
    else {
      queries.push(options + statement.trimEnd());
      options = "";
    }
  }
  const ddl = [...(given ? [given.text, ";"] : []), ...definitions].join("\n");
  const schema = definitions.length > 0 ? { text: ddl } : required(given, source);
  return queries.map((sql) => ({ schema, sql }));
}

function writtenIn(source: FileSource, schema: Source | undefined, dialect: Dialect): Written[] {
  const first = source.text.trimStart()[0];
  if (first === "<") {
    return readCalciteXml(source, required(schema, source), { sql: true }).flatMap((each) =>
      each.kind === "pair" && each.id.endsWith(":sql") ? [{ ...each, sql: each.left.text }] : [],
    );
  }
  if (first !== "{" && !/\.json$/i.test(source.file)) return statementsOf(source, schema, dialect);
  return readFixtures(source, schema).flatMap((each) =>
    each.kind === "fixture" && each.expectedException === undefined ? [each] : [],
  );
}

/** An adapter has no default schema, so a table's name that several schemas hold is written out. */
function qualified({ schema, sql, defaultSchema }: Written, dialect: Dialect): string {
  if (defaultSchema === undefined) return sql;
  const catalog = catalogOf(schema, dialect);
  const tokens = tokenize(sql, dialect.conventions);
  const ambiguous = tokens.filter(
    ({ text }, at) =>
      is(tokens[at - 1], "from", "join", ",") &&
      !is(tokens[at + 1], ".") &&
      findTables(catalog, [text]).length > 1,
  );
  return ambiguous.reduceRight(
    (text, { offset }) => `${text.slice(0, offset)}${defaultSchema}.${text.slice(offset)}`,
    sql,
  );
}

/** `chosen` wins over a query's own dialect, and `usual` serves one that has none. The SQL parser must be loaded. */
export function readExamples(
  source: FileSource,
  schema: Source | undefined,
  { chosen, usual }: { readonly chosen?: DialectName; readonly usual: DialectName },
): Examples {
  const refusals: string[] = [];
  const queries = writtenIn(source, schema, DIALECTS[chosen ?? usual]).flatMap((written) => {
    const dialect = DIALECTS[chosen ?? written.dialect ?? usual];
    const catalog = catalogOf(written.schema, dialect);
    try {
      const sql = qualified(written, dialect);
      parseStatement(sql, catalog, dialect);
      return [{ schema: written.schema.text, sql, dialect: dialect.name }];
    } catch (error) {
      if (!(error instanceof LocatedError)) throw error;
      refusals.push(`${error.message}, in ${written.sql.replace(/\s+/g, " ").slice(0, 80)}`);
      return [];
    }
  });
  if (queries.length === 0) {
    const cause = refusals.length > 0 ? `no example can be read: ${refusals[0]}` : "it holds no query";
    throw new InputError(
      cause,
      { file: source.file },
      "Give queries over the schema, each ending in a semicolon",
    );
  }
  const total = queries.length + refusals.length;
  const unread = `${refusals.length} of ${total} examples could not be read. The first: ${refusals[0]}`;
  return { queries, notes: refusals.length > 0 ? [unread] : [] };
}
