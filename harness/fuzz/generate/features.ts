/**
 * SQL beyond what every engine shares. Each feature is one engine's way to write something, and is generated only
 * for an optimizer that names it. In a form, `$kind` is an operand, and `«a;b»` is one of a and b.
 */
import type { Kind } from "./tree.js";

/** The kind of a value, and its text. */
export type Form = readonly [result: Kind, text: string];

/** A query over inputs `$0`, `$1`, whose columns are c1, c2 and so on. */
export interface QueryForm {
  readonly inputs: readonly (readonly Kind[])[];
  readonly output: Readonly<Record<string, Kind>>;
  readonly text: string;
}

export interface Feature {
  /** Matches the text of a query, with its schema's views, that has it. */
  readonly sign: RegExp;
  readonly scalars?: readonly Form[];
  readonly aggregates?: readonly Form[];
  readonly queries?: readonly QueryForm[];
  /** Tables get a column of this kind. */
  readonly column?: Kind;
}

/** An INTEGER whatever the operand's width, since arrays of two widths do not compare. */
export const SMALL = "CAST(MOD($integer, 4) AS INTEGER)";
const PLAIN_TEXT = "CAST($text AS VARCHAR(40))";
const PATTERN = "«'^a';'b$';'a|b';'^[a-c]+$';'(a)(.)';'a.*b';'^.?$';'[0-9]';'\\s';'a{2}'»";
const ZONE = "«'UTC';'Europe/Berlin';'America/New_York';'Asia/Kolkata';'Australia/Lord_Howe'»";
const ORDER = "«;; DESC; NULLS FIRST»";
const COMPARE = "«=;<>;<;>=»";

const ONE = [["integer"]] as const;
const PAIR = ["integer", "integer"] as const;
const P = { p: "integer" } as const;
const PQ = { p: "integer", q: "integer" } as const;
const PQR = { ...PQ, r: "integer" } as const;

const NESTED = {
  arrays: {
    sign: /\bARRAY\[|\bCARDINALITY\(/,
    column: "array",
    scalars: [
      ["array", `ARRAY[${SMALL}«;, ${SMALL};, 1, NULL»]`],
      ["integer", "CARDINALITY($array)"],
    ],
  },
  subscripts: { sign: /\)\[/, column: "array", scalars: [["integer", `$array[«1;2;3;${SMALL}»]`]] },
  anyOfArray: {
    sign: /\b(ANY|ALL)\(/,
    column: "array",
    scalars: [["boolean", `$integer ${COMPARE} «ANY;ALL»(CAST($array AS INTEGER ARRAY))`]],
  },
  arrayFunctions: {
    sign: /\bARRAY_(?!AGG)|@>|<@|&&/,
    column: "array",
    scalars: [
      ["array", `«ARRAY_APPEND;ARRAY_REMOVE»($array, ${SMALL})`],
      ["array", `«ARRAY_PREPEND(${SMALL}, $array);ARRAY_CAT($array, $array);$array || $array;$array[2:3]»`],
      ["integer", `«ARRAY_POSITION($array, ${SMALL});ARRAY_LENGTH($array, 1)»`],
      ["boolean", "$array «@>;<@;&&» $array"],
      ["text", `ARRAY_TO_STRING(STRING_TO_ARRAY(${PLAIN_TEXT}, 'b'), '-')`],
    ],
  },
  structs: {
    sign: /\)\.[ns]\b/,
    column: "struct",
    scalars: [
      ["integer", "$struct.n"],
      ["text", "$struct.s"],
    ],
  },
  unnest: {
    sign: /\bUNNEST\(/,
    column: "array",
    queries: [
      {
        inputs: [["integer", "array"]],
        output: PQ,
        text: "SELECT i.c1 AS p, u.q FROM $0 AS i «CROSS JOIN UNNEST(i.c2) AS u (q);LEFT JOIN UNNEST(i.c2) AS u (q) ON TRUE»",
      },
      {
        inputs: [["integer", "array"]],
        output: PQR,
        text: "SELECT i.c1 AS p, u.q, u.r FROM $0 AS i, UNNEST(i.c2) WITH ORDINALITY AS u (q, r)",
      },
    ],
  },
  arrayAgg: {
    sign: /\bARRAY_AGG\(/,
    aggregates: [["array", `ARRAY_AGG(«;DISTINCT »${SMALL} ORDER BY ${SMALL}${ORDER})`]],
  },
} satisfies Record<string, Feature>;

/** In an aggregate, operands of one kind are one value, so that the order leaves no ties that show. */
const ORDERED = {
  stringAgg: {
    sign: /\bSTRING_AGG\(/,
    aggregates: [["text", `STRING_AGG($text, ',' ORDER BY «;$integer, »$text${ORDER})`]],
  },
  listagg: {
    sign: /\bLISTAGG\(/,
    // Calcite gives the result its argument's length, which the model knows only where it is spelled out.
    aggregates: [
      [
        "text",
        `LISTAGG(CAST($text AS VARCHAR(50))«;, '-'») WITHIN GROUP (ORDER BY «;$integer, »$text${ORDER})`,
      ],
    ],
  },
  groupConcat: {
    sign: /\bGROUP_CONCAT\(/,
    aggregates: [["text", "GROUP_CONCAT(«;DISTINCT »$integer ORDER BY $integer«; DESC»«; SEPARATOR '-'»)"]],
  },
  percentiles: {
    sign: /\bPERCENTILE_(CONT|DISC)\(/,
    aggregates: [
      ["integer", "PERCENTILE_DISC(«0;0.5;0.75;1») WITHIN GROUP (ORDER BY $integer«; DESC»)"],
      ["approximate", "PERCENTILE_CONT(«0.25;0.5;1») WITHIN GROUP (ORDER BY $integer«; DESC»)"],
    ],
  },
  argMin: {
    sign: /\bARG_M(IN|AX)\(/,
    aggregates: [["integer", "«ARG_MIN;ARG_MAX»(MOD($integer, 3), $integer)"]],
  },
} satisfies Record<string, Feature>;

const TIME = {
  zones: {
    sign: /AT TIME ZONE/,
    scalars: [["timestamp", `$timestamp AT TIME ZONE ${ZONE} AT TIME ZONE ${ZONE}`]],
  },
  intervals: {
    sign: /INTERVAL '\d+ \w+ |EPOCH FROM .* - |[<>] INTERVAL/,
    scalars: [
      ["timestamp", "$timestamp «+;-» INTERVAL «'1 month 2 days';'1 year -1 day 3 hours';'1 day 12 hours'»"],
      ["decimal", "EXTRACT(EPOCH FROM $timestamp - $timestamp)"],
      ["boolean", "$timestamp - $timestamp «<;>» INTERVAL '1' «DAY;HOUR»"],
      ["boolean", "CAST($timestamp AS TIME) «+;-» INTERVAL '13' HOUR < TIME '12:00:00'"],
    ],
  },
  toChar: {
    sign: /\bTO_CHAR\(/,
    scalars: [
      ["text", "TO_CHAR(«$date;$timestamp», «'YYYY-MM';'YYYY-MM-DD HH24:MI:SS';'Dy DD Mon';'Q';'HH12 MS'»)"],
    ],
  },
} satisfies Record<string, Feature>;

const TEXT_AND_NUMBERS = {
  patterns: {
    sign: / !?~\*? '|\bREGEXP_|SIMILAR TO/,
    scalars: [
      ["boolean", `${PLAIN_TEXT} «~;~*;!~» ${PATTERN}`],
      ["boolean", `${PLAIN_TEXT} «;NOT »SIMILAR TO «'a%';'(a|b)_';'%[a-b]+'»`],
      ["text", `REGEXP_REPLACE(${PLAIN_TEXT}, ${PATTERN}, «'';'x';'[\\&]'»«;, 'g'»)`],
      ["text", `REGEXP_SUBSTR(${PLAIN_TEXT}, ${PATTERN})`],
    ],
  },
  splitPart: { sign: /\bSPLIT_PART\(/, scalars: [["text", "SPLIT_PART($text, «'a';'b';' '», «1;2;-1»)"]] },
  md5: { sign: /\bMD5\(/, scalars: [["text", "MD5($text)"]] },
  bitwise: {
    sign: / ([&|]|<<|>>) /,
    scalars: [
      ["integer", "$integer «&;|» «$integer;1;6»"],
      ["integer", "«$integer >> «1;2»;$integer << «1;2»;~$integer»"],
    ],
  },
} satisfies Record<string, Feature>;

const QUERY_FORMS = {
  views: { sign: /\bCREATE VIEW\b/ },
  recursion: {
    sign: /\bWITH RECURSIVE\b/,
    queries: [
      {
        inputs: ONE,
        output: PQ,
        text: "WITH RECURSIVE r (p, q) AS (SELECT i.c1, 0 FROM $0 AS i UNION«; ALL» SELECT r.p, r.q + 1 FROM r WHERE r.q < «2;MOD(r.p, 3)») SELECT r.p, r.q FROM r",
      },
      {
        inputs: [PAIR, ["integer"]],
        output: P,
        text: "WITH RECURSIVE e AS $0, r (p) AS (SELECT e.c1 FROM e WHERE e.c2 IN (SELECT i.c1 FROM $1 AS i) UNION SELECT e.c1 FROM r JOIN e ON e.c2 = r.p) SELECT r.p FROM r",
      },
    ],
  },
  bracketedTable: {
    sign: /FROM \(\(SELECT.*\)\) AS i\b/,
    queries: [{ inputs: ONE, output: P, text: "SELECT i.c1 AS p FROM ($0) AS i" }],
  },
  groupByAll: {
    sign: /GROUP BY ALL\b/,
    queries: [
      {
        inputs: [PAIR],
        output: PQ,
        text: "SELECT «i.c1;MOD(i.c1, 2)» AS p, «SUM;MIN;COUNT»(i.c2) AS q FROM $0 AS i GROUP BY ALL",
      },
    ],
  },
  starExcept: {
    sign: /\* (EXCEPT|EXCLUDE) \(/,
    queries: [{ inputs: [PAIR], output: { c2: "integer" }, text: "SELECT * EXCLUDE (c1) FROM $0 AS i" }],
  },
  aliasInOrder: {
    sign: /ORDER BY ABS\(p\)/,
    queries: [{ inputs: ONE, output: P, text: "SELECT i.c1 AS p FROM $0 AS i ORDER BY ABS(p), p LIMIT 2" }],
  },
  pivot: {
    sign: /\b(UN)?PIVOT \(/,
    queries: [
      {
        inputs: [[...PAIR, "integer"]],
        output: { c1: "integer", ...PQ },
        text: "SELECT c1, p, q FROM $0 PIVOT («SUM;MAX;COUNT»(c3) FOR c2 IN (0 AS p, 1 AS q))",
      },
      {
        inputs: [PAIR],
        output: { p: "integer" },
        text: "SELECT p FROM $0 UNPIVOT (p FOR q IN (c1, c2))",
      },
    ],
  },
  asofJoin: {
    sign: /\bASOF (LEFT )?JOIN\b/,
    queries: [
      {
        inputs: [PAIR, PAIR],
        output: PQR,
        text: "SELECT i.c1 AS p, i.c2 AS q, j.c2 AS r FROM $0 AS i ASOF «;LEFT »JOIN $1 AS j ON i.c1 = j.c1 AND i.c2 «>=;>;<=;<» j.c2",
      },
    ],
  },
} satisfies Record<string, Feature>;

/** No engine has the first two, and one that executes would give the rest other values than relcheck's. */
const OPEN_VALUES = {
  unknownFunctions: {
    sign: /\bunknown_\w+\(/,
    scalars: [["integer", "unknown_f($integer«;, $integer»)"]],
    aggregates: [["integer", "unknown_agg($integer)"]],
  },
  parameters: { sign: /\$\d/, scalars: [["integer", "CAST($«1;2» AS INTEGER)"]] },
  volatile: {
    sign: /\b(RAND|UUID)\(/,
    scalars: [
      ["boolean", "RAND() < 0.5"],
      ["integer", "CASE WHEN RAND() < 0.5 THEN «1;$integer» ELSE 0 END"],
    ],
  },
  sequences: { sign: /\bNEXTVAL\(/, scalars: [["boolean", "NEXTVAL('s') = 5"]] },
} satisfies Record<string, Feature>;

const ALL = { ...NESTED, ...ORDERED, ...TIME, ...TEXT_AND_NUMBERS, ...QUERY_FORMS, ...OPEN_VALUES };

export type FeatureName = keyof typeof ALL;

export const FEATURES: Readonly<Record<FeatureName, Feature>> = ALL;

/** An adapter may name features of a later release. */
export function knownFeatures(names: readonly string[] = []): FeatureName[] {
  return names.filter((name): name is FeatureName => Object.hasOwn(FEATURES, name));
}

/** Those of `among` that a case has. */
export function featuresIn(
  { schema, sql }: { readonly schema: string; readonly sql: string },
  among: readonly FeatureName[],
): FeatureName[] {
  return among.filter((name) => FEATURES[name].sign.test(`${schema}\n${sql}`));
}
