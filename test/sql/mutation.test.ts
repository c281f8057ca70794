import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { DIALECTS } from "../../spec/model/dialect.js";
import { LocatedError } from "../../spec/model/errors.js";
import { freeColumnsOf } from "../../spec/model/traverse.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";
import { POSTGRES_ANSWERS } from "./postgres-answers.js";
import { SCHEMA } from "./support.js";

const FOREIGN_QUERIES = [
  "SET a='b'; EXPLAIN PLAN FOR SELECT /*+ aggOptions(a='1') */ sum(a) WITHIN DISTINCT (b) FROM t LEFT SEMI JOIN u USING (a) LIMIT 1, 2",
  "SELECT lag(a) IGNORE NULLS OVER w r, FLOOR({ts '2020-01-01'} TO DAY) + INTERVAL -1 DAY(2) FROM t OUTER APPLY (VALUES 1, ROW(2)) v WINDOW w AS () QUALIFY r > SOME (1, 2)",
  "(SELECT `a`, timestampdiff(DAY, d, d) FROM t GROUP BY a, d WITH ROLLUP MINUS SELECT 1, UNIQUE (SELECT 1) LIMIT 1) OFFSET 1 + 1 ROWS",
];
const QUERIES = [
  ...Object.values(POSTGRES_ANSWERS).flatMap((cases) => cases.map(([sql]) => sql)),
  ...FOREIGN_QUERIES,
];
const folder = new URL("schemas/", import.meta.url);
const SCHEMAS = readdirSync(folder).map((name) => readFileSync(new URL(name, folder), "utf8"));

const piecesOf = (text: string) => text.match(/\w+\s*|[^]/g) ?? [];

/** One of the samples, with a few runs of pieces replaced by pieces of any sample or by stray characters. */
function mutantsOf(samples: string[]) {
  const vocabulary = [
    ...new Set(samples.flatMap(piecesOf)),
    ..."\0\\é𝄞#@$?`\"'{}",
    "__proto__ ",
    "constructor ",
  ];
  const piece = fc.nat(vocabulary.length - 1).map((index) => vocabulary[index]);
  const edit = fc.tuple(fc.nat(5000), fc.nat(2), fc.array(piece, { maxLength: 2 }));
  const mutants = fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 2 }))
    .map(([sample, edits]) => {
      const pieces = piecesOf(sample);
      for (const [at, removed, added] of edits) pieces.splice(at % pieces.length, removed, ...added);
      return pieces.join("");
    });
  return fc.noBias(mutants);
}

function checkReader(
  samples: string[],
  numRuns: number,
  read: (text: string, dialect: typeof DIALECTS.standard) => void,
) {
  const outcomes = new Set<string>();
  const property = fc.property(
    mutantsOf(samples),
    fc.constantFrom(...Object.values(DIALECTS)),
    (text, dialect) => {
      try {
        read(text, dialect);
        outcomes.add("read");
      } catch (error) {
        if (!(error instanceof LocatedError)) throw error;
        assert.ok(Number(error.position.line) <= text.split("\n").length, `no place for: ${error.message}`);
        assert.doesNotMatch(error.message, /undefined|"#\d/);
        outcomes.add("refused");
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns, includeErrorInReport: true });
  assert.equal(outcomes.size, 2);
}

describe("damaged SQL gives a result or a located error", () => {
  before(loadSqlParser);

  it("in a query", () => {
    const catalog = parseCatalog(SCHEMA, DIALECTS.standard);
    checkReader(QUERIES, 1500, (sql, dialect) => {
      assert.deepEqual(freeColumnsOf(parseStatement(sql, catalog, dialect).plan), []);
    });
  });

  it("in a schema", () => checkReader(SCHEMAS, 300, parseCatalog));
});
