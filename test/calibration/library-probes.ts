/** The probes of the library's functions: each entry is a form, its expressions and their signatures. */
import type { CalibrationProbe } from "./probe.js";

type Entry = readonly [form: CalibrationProbe["form"], expressions: string, signatures: string];

const ELEMENTS = "bool big dec double text date micro";
const PARTS = "count,count piece,piece";

const nested: Entry[] = [
  ["scalar", "(ARRAY[a, NULL])[1]; ARRAY[a] = ARRAY[a, NULL]", `${ELEMENTS} char time`],
  ["scalar", "ARRAY[a] < ARRAY[b]", "bool,bool big,big dec,dec double,double ordered,ordered date,date"],
  ["scalar", "ARRAY[a, b] = ARRAY[b, a]; ARRAY[a, b] > ARRAY[b]; ARRAY[ROW(a, b)] < ARRAY[ROW(b, a)]", PARTS],
  ["scalar", "(ARRAY[1, a])[b]; (ARRAY[1, 2, 3])[a:b]; (ROW(a, b)).f2", "count,count"],
  ["scalar", "(ARRAY[ROW(a, b)])[1] IS NULL; (ARRAY[ROW(a, b)])[1] IS NOT NULL", "count,piece"],
  ["scalar", "a = ANY(ARRAY[b] || ARRAY[b]); a < ALL(ARRAY_REMOVE(ARRAY[b], a))", PARTS],
  ["scalar", "a = ANY('{1,2}'); a <> ALL('{1,NULL}'); a > ANY('{}'); (CAST('{1, 2}' AS INT[]))[a]", "count"],
  ["scalar", "ARRAY[a] @> ARRAY[b]; ARRAY[a] <@ ARRAY[a, b]; ARRAY[a] && ARRAY[b]", PARTS],
  ["scalar", "ARRAY_POSITION(ARRAY[a, b], b); CARDINALITY(ARRAY_REMOVE(ARRAY[a, b], b))", PARTS],
  ["scalar", "ARRAY_LENGTH(ARRAY_REMOVE(ARRAY[a], 1), 1); ARRAY_UPPER(ARRAY[a, a], 1)", "count"],
  ["scalar", "ARRAY_APPEND(NULLIF(ARRAY[a], ARRAY[1]), b); ARRAY_PREPEND(a, ARRAY[b])", "count,count"],
  ["scalar", "ARRAY_CAT(NULLIF(ARRAY[a], ARRAY[1]), ARRAY[b]); ARRAY[a] || b; a || ARRAY[b]", "count,count"],
  ["scalar", "CARDINALITY(ARRAY_CONCAT(NULLIF(ARRAY[a], ARRAY[1]), ARRAY[b]))", "count,count"],
  ["scalar", "ARRAY_TO_STRING(ARRAY[a, b, a], '-'); ARRAY_TO_STRING(ARRAY[a, a], b)", "piece,piece"],
  ["scalar", "STRING_TO_ARRAY(a, 'b'); ARRAY_TO_STRING(SPLIT(a, 'b'), '-')", "short"],
];

const SETS = ["UNION", "EXCEPT", "INTERSECT"].flatMap((operator) =>
  ["", " DISTINCT"].map((quantifier) => `MULTISET[a, 1, 1] MULTISET ${operator}${quantifier} MULTISET[b, 1]`),
);

const collections: Entry[] = [
  ["scalar", "MAP[a, 1, b, 2][a]; MAP[1, a, 2, b][b]; CARDINALITY(MAP[a, b, b, b])", "count,count"],
  ["scalar", "MAP[a, 1, CAST('a' AS VARCHAR(20)), 2][b]", "piece,piece"],
  ["scalar", SETS.map((set) => `CARDINALITY(${set}); a MEMBER OF (${set})`).join(";"), "count,count"],
  ["scalar", "MULTISET[a, b] IS A SET; MULTISET[a, b] IS NOT A SET; MULTISET[a] IS NOT EMPTY", "count,count"],
  [
    "scalar",
    "MULTISET[a, 1] SUBMULTISET OF MULTISET[b, 1, 2]; MULTISET[a] NOT SUBMULTISET OF MULTISET[b]",
    "count,count",
  ],
  [
    "scalar",
    "(ARRAY(SELECT x FROM (VALUES (1), (2), (5)) AS v (x) WHERE x > a ORDER BY x DESC))[2]",
    "count",
  ],
  ["scalar", "CARDINALITY(MULTISET(SELECT a FROM (VALUES (1), (2)) AS v (x) WHERE x > b))", "count,count"],
  ["scalar", "ROW(a, b) IS NULL; ROW(a, b) IS NOT NULL", "count,count"],
  ["aggregate", "CARDINALITY(COLLECT(a)); CARDINALITY(COLLECT(DISTINCT a)); 1 MEMBER OF COLLECT(a)", "count"],
  [
    "aggregate",
    "CARDINALITY(COLLECT(a) WITHIN GROUP (ORDER BY a)); CARDINALITY(FUSION(MULTISET[a, 1]))",
    "count",
  ],
];

/** One for each value of `count`. */
const DOCUMENTS = Object.entries({
  "-9": `{"0": 0.5, "j": {}, "k": "é q", "kk": [], "é": 1}`,
  "-2": `{"a": true, "k": null}`,
  "-1": `[7, {"k": 2}, "a"]`,
  0: `{"k": {"k": [2, null]}, "ab": -7.25}`,
  1: `{"k": 2}`,
  2: `"a"`,
  5: "null",
  9: `{"k": "2"}`,
});

/** The same as one list, in which each of those values is the index of its document. */
const LISTED = Array.from(
  { length: 19 },
  (_, index) => DOCUMENTS.find(([count]) => (Number(count) + 19) % 19 === index)?.[1] ?? "0",
);

/** `@` stands for the document of a. */
const inPostgres = (type: string, expressions: string, signatures = "count"): Entry => [
  "scalar",
  expressions.replaceAll("@", `(CAST('[${LISTED.join(", ")}]' AS ${type}) -> a)`),
  signatures,
];

function inMysql(expression: string): Entry {
  const branches = DOCUMENTS.map(([count, text]) => `WHEN ${count} THEN CAST('${text}' AS JSON)`);
  return ["scalar", expression.replace("@", `(CASE a ${branches.join(" ")} END)`), "count"];
}

const json: Entry[] = [
  ...["JSONB", "JSON"].flatMap((type) => [
    inPostgres(type, `@ ->> 'k'; CAST(@ -> 'k' AS TEXT); ${type}_TYPEOF(@ -> 'k'); CAST(@ AS TEXT)`),
    inPostgres(type, "@ #>> '{k,k,0}'; CAST(@ #> '{0}' AS TEXT); @ #>> '{}'"),
    inPostgres(type, `${type}_EXTRACT_PATH_TEXT(@, '1', 'k'); ${type}_EXTRACT_PATH(@, 'k') IS NULL`),
    inPostgres(type, "@ ->> b", "count,count count,piece"),
  ]),
  inPostgres("JSONB", `@ -> 'k' = '2'; @ <> '{ "k":1,"a":true,"k":null }'`),
  ["scalar", `CAST(CAST('{"é":1,"kk":"\\"\\t\\u0041","z":[ ]}' AS JSONB) AS TEXT) || a`, "piece"],
  ...["$.k", "$[0]", '$[1]."k"', "$.k.k[1]", "$"].map((path) =>
    inMysql(`JSON_UNQUOTE(JSON_EXTRACT(@, '${path}'))`),
  ),
  ...["= 2", "= '2'", "IN (2, 3)", "IN ('2', 'x')", "IS NULL"].map((test) =>
    inMysql(`JSON_EXTRACT(@, '$.k') ${test}`),
  ),
  inMysql("CAST(@ AS CHAR)"),
];

const ordered: Entry[] = [
  ["aggregate", "ARRAY_AGG(a ORDER BY a DESC); ARRAY_AGG(DISTINCT a ORDER BY a NULLS FIRST)", "count"],
  ["aggregate", "(ARRAY_AGG(a ORDER BY a))[2]", ELEMENTS],
  ["aggregate", "STRING_AGG(a, '-' ORDER BY a); STRING_AGG(DISTINCT a, NULL ORDER BY a DESC)", "piece"],
  [
    "aggregate",
    "LISTAGG(a) WITHIN GROUP (ORDER BY a); LISTAGG(a, '-') WITHIN GROUP (ORDER BY a DESC)",
    "piece",
  ],
  [
    "aggregate",
    "GROUP_CONCAT(a ORDER BY a); GROUP_CONCAT(DISTINCT a ORDER BY a DESC SEPARATOR '-')",
    "count",
  ],
  ["aggregate", "GROUP_CONCAT(a, ':', -a ORDER BY a)", "count"],
  [
    "window",
    "STRING_AGG(a, '-') OVER (ORDER BY id DESC); (ARRAY_AGG(a) OVER (ORDER BY id ROWS 1 PRECEDING))[1]",
    "piece",
  ],
  ["aggregate", "ARG_MIN(-a, a); ARG_MAX(-a, a); MIN_BY(-a, a); MAX_BY(-a, a)", "count"],
  ["aggregate", "PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY a)", "count dec"],
  ["aggregate", "PERCENTILE_CONT(0.3) WITHIN GROUP (ORDER BY a DESC)", "count"],
  ["aggregate", "PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY a)", "count dec date"],
  ["aggregate", "PERCENTILE_DISC(0) WITHIN GROUP (ORDER BY a DESC)", "count"],
];

const texts: Entry[] = [
  ["scalar", "MD5(a)", "text char"],
  ["scalar", "SPLIT_PART(a, b, c)", "short,piece,count"],
  [
    "scalar",
    "a ~ '^a.*b$'; a ~* 'A|É'; a !~ '[[:upper:]]|\\d'; a !~* '^[^b]{1,2}$'; a ~ '^\\w\\s*$'",
    "text liked",
  ],
  ["scalar", "REGEXP_LIKE(a, 'a\\%'); REGEXP_LIKE(a, '(?:ab)+?', 'i'); a ~ '[\\\\%]'; a ~ 'a$'", "liked"],
  ["scalar", "a SIMILAR TO 'a_(b|c)'; a NOT SIMILAR TO '%[a-b]+'; a SIMILAR TO 'a#%|a.' ESCAPE '#'", "liked"],
  [
    "scalar",
    "REGEXP_REPLACE(a, '^.*b', ''); REGEXP_REPLACE(a, 'a*', 'X', 'g'); REGEXP_REPLACE(a, 'a|ab', '')",
    "short",
  ],
  [
    "scalar",
    "REGEXP_REPLACE(a, '(A)(.)', '\\2\\&\\1\\\\\\x\\3', 'gi'); REGEXP_REPLACE(a, '', '-', 'g')",
    "short",
  ],
  [
    "scalar",
    "REGEXP_SUBSTR(a, 'b.?'); SUBSTRING(a FROM 'a(.)') || ''; SUBSTRING(a FROM '[bc]+') || ''",
    "short",
  ],
  ["scalar", 'a COLLATE "C" < b', "piece,piece"],
  [
    "scalar",
    "TO_CHAR(a, 'YYYY-MM-DD HH24:MI:SS.MS US'); TO_CHAR(a, 'Dy DD Mon YY HH12 \"Q\"Q DDD')",
    "date micro stamp",
  ],
  ["scalar", "TO_CHAR(a, 'yyyymmdd MON'); TO_CHAR(a, CAST(NULL AS TEXT))", "milli"],
  ["scalar", "TO_CHAR(a, 'Month Day IYYY-IW ID D W WW')", "date"],
  ["scalar", "TO_CHAR(a, 'FMMonth FMDay FMDD FMMM FMYY FMDDD FMIW MONTH day')", "date"],
  ["scalar", "TO_CHAR(a, 'HH12:MI AM pm FMHH FMHH24 FMMI FMSS FMMS FMUS')", "stamp micro"],
  ["scalar", "TO_CHAR(a, '999'); TO_CHAR(a, 'FM999'); TO_CHAR(a, '0999'); TO_CHAR(a, 'FM9900')", "int"],
  [
    "scalar",
    "a REGEXP '^a.*b$'; a NOT RLIKE '[a-b]+$'; REGEXP_LIKE(a, 'A|b'); a SIMILAR TO 'a_|%(a|b)+'",
    "liked",
  ],
  ["scalar", "REGEXP_MATCH(a, 'b.'); REGEXP_MATCH(a, '(A)(.)(c?)', 'i')", "short"],
  ["scalar", "SUBSTRING_INDEX(a, 'b', 1); SUBSTRING_INDEX(a, 'b', -1)", "short"],
  [
    "scalar",
    "DATE_FORMAT(a, '%Y-%m-%d %H:%i:%s'); DATE_FORMAT(a, '%y %c %b %M %j %e %a %W %k %h %p %S')",
    "date stamp",
  ],
  ["scalar", "a ~ '(?i)^A'; REGEXP_REPLACE(a, '(?i)A', 'x', 'g')", "short"],
];

const bits: Entry[] = [
  ["scalar", "a & b; a | b; a # b", "int,int small,big"],
  ["scalar", "a << b; a >> b", "small,count int,count big,count"],
  ["scalar", "~a; a & NULL", "int big"],
  ["scalar", "BITAND(a, b); BITOR(a, b); BITXOR(a, b)", "int,int small,big"],
  [
    "scalar",
    "a << b * 9; a >> b * 9; a | b & 6 << 1; (a | b) & 6; a << 1 & b | 8; ~a + 1 & 3",
    "count,count",
  ],
  [
    "scalar",
    "CAST(a AS UNSIGNED); CAST(CAST(a AS UNSIGNED INTEGER) AS SIGNED); CONVERT(a, UNSIGNED) > 5",
    "int big bool",
  ],
  [
    "scalar",
    "CAST(a AS UNSIGNED) - b; CAST(a AS UNSIGNED) * b; CAST(a AS UNSIGNED) DIV b; CAST(a AS UNSIGNED) % b",
    "count,count",
  ],
  [
    "scalar",
    "CAST(a AS UNSIGNED) + b; CAST(a AS UNSIGNED) / b; -CAST(a AS UNSIGNED) < b; a ^ b & 3",
    "count,count",
  ],
  ["scalar", "(a > 0 || b > 0) AND !(a = b)", "count,count"],
];

const ZONES = ["America/New_York", "Australia/Lord_Howe", "UTC"];
const FIXED_ZONES = [
  ..."Z EST EDT CST CDT MST MDT PST PDT BST CET CEST EET EEST JST KST AEST +02 -05:30 UTC+8"
    .split(" ")
    .map((zone) => `'${zone}'`),
  "INTERVAL '-8 hours'",
];
/** Around the hour that Berlin's clocks skip, and the one that they repeat. */
const CHANGES = ["2021-03-28", "2021-10-31"].flatMap((day) =>
  ["TIMESTAMP", "TIMESTAMPTZ"].map((type) => `(${type} '${day} 01:30:00' + a * INTERVAL '30' MINUTE)`),
);

const times: Entry[] = [
  ["scalar", "EXTRACT(EPOCH FROM a - b)", "stamp,milli micro,micro date,stamp time,time"],
  ["scalar", "a - b > INTERVAL '1' DAY; b + (a - b)", "stamp,milli"],
  ["scalar", "a + b * INTERVAL '7' HOUR; a - b * INTERVAL '1' SECOND", "time,count"],
  ["scalar", "a + INTERVAL '1 month 2 days'; a - INTERVAL '1 year -1 day 3 hours'", "date stamp"],
  ["scalar", ZONES.map((zone) => `a AT TIME ZONE '${zone}'`).join(";"), "date stamp micro"],
  ["scalar", "TIMEZONE('Asia/Kolkata', CAST(a AS TIMESTAMPTZ))", "stamp micro"],
  ["scalar", FIXED_ZONES.map((zone) => `a AT TIME ZONE ${zone}`).join(";"), "stamp"],
  [
    "scalar",
    "CAST(a AS TIMESTAMPTZ) AT TIME ZONE 'PST'; DATE_TRUNC('day', a, 'Europe/Berlin')",
    "stamp date",
  ],
  [
    "scalar",
    "a < TIMESTAMPTZ '2024-02-29 11:00:00 Europe/Berlin'; a < TIMESTAMPTZ '2024-02-29 05:00:00 EST'",
    "stamp",
  ],
  [
    "scalar",
    "EXTRACT(DAY FROM a - b); EXTRACT(HOUR FROM a - b); DATE_PART('minute', a - b); EXTRACT(SECOND FROM a - b)",
    "stamp,milli",
  ],
  ["scalar", "a + b", "date,time"],
  ["scalar", "EXTRACT(ISODOW FROM a); EXTRACT(DECADE FROM a); DATE_PART('century', a)", "date"],
  [
    "scalar",
    "a + INTERVAL '1 2' DAY_HOUR; a - INTERVAL '1-2' YEAR_MONTH; a + INTERVAL '1:02:03' HOUR_SECOND",
    "stamp",
  ],
  ["scalar", "ISFINITE(a); ISFINITE(a + CAST(NULL AS INTEGER)); ISFINITE(GREATEST(a, 'infinity'))", "date"],
  [
    "scalar",
    "(a, b) OVERLAPS (c, DATE '2024-01-31'); (a, INTERVAL '1' DAY) OVERLAPS (b, c)",
    "date,date,date",
  ],
  [
    "scalar",
    "a + (INTERVAL '1' DAY + INTERVAL '1' MONTH); INTERVAL 'P1M2DT3H' + a; a + INTERVAL '1 month - 1 day'",
    "date stamp",
  ],
  ["scalar", "a + '@ 1 yr 2d 3h 4m ago'; a + INTERVAL '1 w 5 s 7 ms'", "stamp"],
  ["scalar", "a - b * INTERVAL '1 month 1 day'", "date,count"],
  ["aggregate", "MIN(a - TIMESTAMP '2024-02-01'); MAX(a - TIMESTAMP '2024-02-01')", "stamp"],
  ["scalar", CHANGES.map((instant) => `${instant} AT TIME ZONE 'Europe/Berlin'`).join(";"), "count"],
  [
    "scalar",
    "a < DATE '1999-03-02 +08'; a < DATE 'infinity' - 1; a > TIMESTAMP '-infinity' + INTERVAL '1' MONTH",
    "date",
  ],
];

const modes: Entry[] = [
  [
    "aggregate",
    "MODE() WITHIN GROUP (ORDER BY a); MODE() WITHIN GROUP (ORDER BY a DESC)",
    "count piece date",
  ],
  ["aggregate", "MODE() WITHIN GROUP (ORDER BY a % 2); MODE() WITHIN GROUP (ORDER BY a > 0 DESC)", "count"],
];

const mysqlTimes: Entry[] = [
  ["scalar", "CONVERT_TZ(a, '+00:00', '+08:00'); CONVERT_TZ(a, '+5:30', '-12:59')", "date stamp micro"],
  ["scalar", "ADDDATE(a, b); SUBDATE(a, b); ADDDATE(a, INTERVAL b MONTH)", "date,count stamp,count"],
  [
    "scalar",
    "TIMESTAMPDIFF(MONTH, a, b); TIMESTAMPDIFF(QUARTER, a, b); TIMESTAMPDIFF(YEAR, a, b)",
    "date,date stamp,milli",
  ],
  [
    "scalar",
    "TIMESTAMPDIFF(MONTH, a, a + INTERVAL b MONTH); TIMESTAMPDIFF(YEAR, a + INTERVAL b YEAR, a)",
    "date,count",
  ],
];

const qualifiedSpans: Entry[] = [
  [
    "scalar",
    "(a - b) DAY > INTERVAL '28' DAY; (a - b) HOUR = INTERVAL '0' SECOND",
    "stamp,milli date,date time,time",
  ],
  ["scalar", "b + (a - b) DAY; b + (a - b) DAY(9) TO SECOND(3)", "stamp,milli date,date"],
];

export const LIBRARY_PROBES: readonly Entry[] = [
  ...nested,
  ...collections,
  ...json,
  ...ordered,
  ...texts,
  ...bits,
  ...times,
  ...modes,
  ...mysqlTimes,
  ...qualifiedSpans,
];
