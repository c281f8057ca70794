/**
 * What may stand in the place of a word or constant. In a replacement, `$&` is what is there now, `$column` is some
 * column, `$test` a condition on one, and `$number` one of the query's numbers. Patterns are in lower case, and see a string as a run of `~`.
 */
type Alternatives = readonly [pattern: RegExp, replacements: readonly string[]];

/** Each of the words may take the place of another, where `before` follows. */
function family(words: string, before = String.raw`\b`): Alternatives {
  const members = words.split(/, (?=[A-Z])/);
  const spellings = members.map((word) =>
    word.toLowerCase().replace(/[()]/g, "\\$&").replaceAll(" ", "\\s+"),
  );
  const longestFirst = spellings.toSorted((a, b) => b.length - a.length);
  return [new RegExp(String.raw`(?<![\w.])(${longestFirst.join("|")})(?=${before})`, "g"), members];
}

const CALL = String.raw`\s*\(`;
const END_OF_CAST = String.raw`\s*\)`;

export const WHOLE_NUMBER = /(?<![\w.])\d+(?![\w.])/g;
export const COMPARISON = /<>|<=|>=|!=|[=<>]/g;

export const ALTERNATIVES: readonly Alternatives[] = [
  [/\b((inner|(left|right|full)(\s+outer)?)\s+)?join\b/g, ["JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"]],
  family("UNION, UNION ALL, INTERSECT, INTERSECT ALL, EXCEPT, EXCEPT ALL"),
  [/\bselect(\s+distinct)?\b/g, ["SELECT", "SELECT DISTINCT"]],
  family("ROLLUP, CUBE", CALL),
  [/\b(asc|desc)\b/g, ["ASC", "DESC", "ASC NULLS FIRST", "DESC NULLS LAST"]],
  family("NULLS FIRST, NULLS LAST"),
  [/\blimit\s+\d+/g, ["$& OFFSET 1", "LIMIT 1", "LIMIT 2 OFFSET 2", "OFFSET 1"]],

  [COMPARISON, ["=", "<>", "<", "<=", ">", ">=", " IS NOT DISTINCT FROM ", " IS DISTINCT FROM "]],
  [/\bis(\s+not)?\s+distinct\s+from\b/g, ["=", "<>"]],
  [/\b(and|or)\b/g, ["AND", "OR", "AND NOT"]],
  [/\b(not\s+)?in\b/g, ["IN", "NOT IN", "> ALL", "<> ANY"]],
  [/\bin\s*\((?!\s*select\b)/g, ["$&NULL, ", "$&$column, "]],
  family("ANY, ALL", CALL),
  family("EXISTS, NOT EXISTS"),
  family("LIKE, NOT LIKE"),
  family("IS, IS NOT"),
  family("TRUE, FALSE, NULL"),
  [/\belse\s+\S+\s+(?=end\b)/g, [""]],
  [/(?<!\belse\s+\S+\s+)\bend\b/g, ["ELSE $column END", "ELSE 0 END"]],
  [/\bthen\b/g, ["AND $test THEN", "THEN $column WHEN $test THEN"]],

  family("SUM, COUNT, MIN, MAX, AVG", CALL),
  [/\b(sum|count|avg)\s*\(/g, ["$&DISTINCT "]],
  [/(?<=\bcount\s*\(\s*)\*/g, ["$column", "DISTINCT $column"]],
  family("BOOL_AND, BOOL_OR", CALL),
  family("BIT_AND, BIT_OR, BIT_XOR", CALL),
  family("VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP", CALL),

  family("RANK, DENSE_RANK, ROW_NUMBER", CALL),
  family("LAG, LEAD, FIRST_VALUE, LAST_VALUE", CALL),
  [/\bover\s*\((?!\s*partition\b)/g, ["$&PARTITION BY $column "]],
  [/\bover\s*\((?=\s*\))/g, ["$&ORDER BY $column"]],
  [/\bpartition\s+by\b/g, ["$& $column,"]],
  [/\bpartition\s+by\s+[\w.]+/g, ["", "$& ORDER BY $column"]],
  family("ROWS, RANGE", String.raw`\s+between\b`),
  [
    /\b((\d+|unbounded)\s+(preceding|following)|current\s+row)\b/g,
    ["UNBOUNDED PRECEDING", "1 PRECEDING", "CURRENT ROW", "1 FOLLOWING", "UNBOUNDED FOLLOWING"],
  ],

  [/(?<=[\w)]\s*)[-+*/](?=\s*[\w(])/g, ["+", "-", "*", "/"]],
  family("ABS, SIGN, FLOOR, CEIL", CALL),
  family("COALESCE, NULLIF, GREATEST, LEAST", CALL),
  family("UPPER, LOWER, REVERSE", CALL),
  family("LPAD, RPAD", CALL),
  family("BOTH, LEADING, TRAILING"),
  family("YEAR, QUARTER, MONTH, DAY, HOUR"),
  family("SMALLINT, INTEGER, BIGINT, DECIMAL(10, 1), DECIMAL(12, 2)", END_OF_CAST),
  family("VARCHAR(1), VARCHAR(20), VARCHAR(40)", END_OF_CAST),
  family("DATE, TIMESTAMP", END_OF_CAST),

  [WHOLE_NUMBER, ["0", "1", "2", "3", "-1", "-2", "1.5", "NULL", "$number", "$column"]],
  [/(?<![\w.])\d+\.\d+/g, ["0.5", "-1.5", "2.0", "0.25", "1", "$column"]],
  [/\bdate\s+~+/g, ["DATE '2020-01-01'", "DATE '2020-02-29'", "DATE '2019-12-31'", "$column"]],
  [/\btimestamp\s+~+/g, ["TIMESTAMP '2020-01-01 00:00:00'", "TIMESTAMP '2020-02-29 23:59:59'", "$column"]],
  [/(?<=\blike\s+)~+/g, ["'a%'", "'%a'", "'%a%'", "'a_'", "'a_%'", "'a%b'", "'a%b%'", "'%'", "'a'"]],
];

/** For a string that is no date, interval or pattern. */
export const TEXTS: Alternatives = [
  /(?<!\b(date|time|timestamp|interval|like|escape)\s+|~)~+/g,
  ["'a'", "'A'", "'ab'", "''", "'%'", "$column"],
];
