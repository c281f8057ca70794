/**
 * Every function, cast, operator and aggregate, in every spelling. Each engine is asked all of them:
 * that it refuses one is an answer too.
 */
import { LIBRARY_PROBES } from "./library-probes.js";
import type { CalibrationProbe } from "./probe.js";

/** `expressions` are separated by semicolons. `signatures` are separated by spaces, their columns by commas. */
function probes(form: CalibrationProbe["form"], expressions: string, signatures: string): CalibrationProbe[] {
  return expressions.split(";").flatMap((expression) =>
    signatures
      .trim()
      .split(/\s+/)
      .map((columns) => ({
        form,
        expression: expression.trim(),
        columns: columns ? columns.split(",") : [],
      })),
  );
}
const scalars = (expressions: string, signatures = ""): CalibrationProbe[] =>
  probes("scalar", expressions, signatures);
const aggregates = (expressions: string, signatures: string): CalibrationProbe[] =>
  probes("aggregate", expressions, signatures);
/** The template once for each of the names, which stand at its `$`. */
const each = (template: string, names: string): string =>
  names
    .split("|")
    .map((name) => template.replaceAll("$", () => name))
    .join(";");

const NUMBERS = "small int big dec fine wide real double";
const USUAL_NUMBERS = "int big dec double";
const MOMENTS = "date stamp milli micro";
const EVERY_TYPE = `bool ${NUMBERS} text char time ${MOMENTS}`;
const NUMBER_PAIRS = `small,small int,int big,big int,big dec,dec fine,dec wide,wide int,dec dec,int big,fine
  real,real double,double int,real real,double int,double double,int big,double dec,double dec,real`;
const MIXED_PAIRS = "int,numeral dec,numeral double,numeral bool,int date,moment stamp,moment big,milli";
const LIKE_PAIRS = `bool,bool text,text ordered,ordered char,char char,text text,char date,date date,stamp
  stamp,milli milli,micro time,time`;
const BRANCH_PAIRS = `int,int int,big int,dec fine,dec int,real real,double dec,double double,double
  piece,piece char,piece char,char date,date date,stamp stamp,milli bool,bool bool,int int,numeral`;
const UNITS = "YEAR|QUARTER|MONTH|WEEK|DAY|HOUR|MINUTE|SECOND";

const logic = [
  ...scalars("a = b; a < b", `${NUMBER_PAIRS} ${LIKE_PAIRS} ${MIXED_PAIRS}`),
  ...scalars(
    "a <> b; a <= b; a > b; a >= b; a IS DISTINCT FROM b; a IS NOT DISTINCT FROM b; a <=> b",
    "int,int int,dec double,double piece,piece char,piece date,stamp bool,bool",
  ),
  ...scalars("a IN (2, 7); a NOT IN (2, NULL); a BETWEEN -2.5 AND 2; a = 0.1; a = '2'; a < '2.5'", NUMBERS),
  ...scalars("a = 'a'; a = 'a '; a < 'a '; a IN ('a', 'abc'); a BETWEEN 'a' AND 'ab'", "text char"),
  ...scalars("a = '2024-02-29'; a < '2024-02-29 10:00:00'; a <= DATE '2024-02-29'", MOMENTS),
  ...scalars("a AND b; a OR b; a XOR b", "bool,bool count,count"),
  ...scalars(`NOT a; ${each("a IS $", "TRUE|NOT TRUE|FALSE|NOT FALSE|UNKNOWN")}`, "bool int dec"),
  ...scalars("a IS NULL; a IS NOT NULL; ISNULL(a)", "bool int double text date"),
  ...scalars(
    "CASE WHEN a IS NULL THEN b ELSE a END; COALESCE(a, b); NULLIF(a, b); GREATEST(a, b); LEAST(a, b)",
    BRANCH_PAIRS,
  ),
  ...scalars("NVL(a, b); IFNULL(a, b); NVL2(a, b, 1); DECODE(a, b, 1, 2)", "count,count"),
  ...scalars("IF(a, b, 1); IIF(a, b, 1); CASE WHEN a THEN b END", "bool,count"),
  ...scalars("CASE a WHEN 2 THEN 'x' WHEN 5 THEN 'long' END; CASE WHEN a = 0 THEN 0 ELSE 9 / a END", "count"),
  ...scalars("CASE WHEN a THEN 'x' ELSE 'long' END = 'x'; CASE WHEN a THEN 1 ELSE 2.50 END", "bool"),
];

const arithmetic = [
  ...scalars("a + b; a - b; a * b; a / b; a % b", NUMBER_PAIRS),
  ...scalars("a + b; a / b", "int,numeral numeral,numeral bool,bool bool,int"),
  ...scalars("MOD(a, b); DIV(a, b); a DIV b", "int,int big,big dec,dec dec,int double,double"),
  ...scalars("a / 2; a / 2.0; a * 0.5; a + 1e0; a / 3 * 3; CAST(a / 3 AS VARCHAR(60))", USUAL_NUMBERS),
  ...scalars("-a; ABS(a); SIGN(a); FLOOR(a); CEIL(a); ROUND(a); ROUND(a, 1); ROUND(a, 2)", NUMBERS),
  ...scalars("CEILING(a); ROUND(a, 0); ROUND(a, -1); ROUND(a, 10); ROUND(a, 1000)", USUAL_NUMBERS),
  ...scalars("TRUNC(a); TRUNC(a, 1); TRUNCATE(a); TRUNCATE(a, 0); TRUNCATE(a, 1)", USUAL_NUMBERS),
  ...scalars("SQRT(a); LN(a); LOG(a); LOG10(a); EXP(a)", "int big dec real double"),
  ...scalars("POWER(a, b)", "int,count dec,count dec,dec double,double"),
  ...scalars("POW(a, b); ROUND(a, b)", "count,count"),
  ...scalars("PI(); 7 / 2; -7 / 2; 7.0 / 2; 1 / 3.0; 1e0 / 3; 1 / 0; 7 % -2; 0.1 + 0.2; 2147483647 + 1"),
  ...scalars("1; 2147483648; 9223372036854775808; 1.50; 1e3; 1.5e-3; 'ab'; TRUE; ROUND(1234, 10)"),
];

const NUMBER_TYPES =
  "SMALLINT|INTEGER|BIGINT|SIGNED|DECIMAL|DECIMAL(5, 0)|DECIMAL(5, 1)|DECIMAL(19, 3)|REAL|FLOAT|DOUBLE PRECISION|DOUBLE";
const TEXT_TYPES = "VARCHAR|VARCHAR(3)|CHAR|CHAR(3)|CHAR(30)";
const MOMENT_TYPES = "DATE|TIME|TIMESTAMP|TIMESTAMP(0)|TIMESTAMP(3)|DATETIME|DATETIME(3)";

const casts = [
  ...scalars(each("CAST(a AS $)", NUMBER_TYPES), `bool ${NUMBERS} numeral`),
  ...scalars(each("CAST(a AS $)", TEXT_TYPES), EVERY_TYPE),
  ...scalars(each("CAST(a AS $)", MOMENT_TYPES), `${MOMENTS} time moment big`),
  ...scalars("CAST(a AS TINYINT)", "int dec double"),
  ...scalars("CAST(a AS BOOLEAN)", "bool int big dec double truth"),
  ...scalars("CAST(a AS BIGINT); CAST(a AS SIGNED); DATE(a)", "date stamp milli"),
];

const texts = [
  ...scalars(each("$(a)", "UPPER|LOWER|REVERSE|LENGTH|CHAR_LENGTH|TRIM|LTRIM|RTRIM"), "text char"),
  ...scalars(each("$(a)", "UCASE|LCASE|CHARACTER_LENGTH|BTRIM"), "text"),
  ...scalars("a || b; CONCAT(a, b)", "piece,piece char,piece piece,int piece,dec piece,bool piece,date"),
  ...scalars("CONCAT(a); CONCAT(a, 'b', '-'); CONCAT(a, 'b', 'c', 'd')", "piece"),
  ...scalars("CONCAT_WS(a, b, c); REPLACE(a, b, c)", "short,piece,piece"),
  ...scalars(each("TRIM($ b FROM a)", "BOTH|LEADING|TRAILING"), "short,piece"),
  ...scalars(each("$(a, b)", "TRIM|LTRIM|RTRIM|BTRIM|STRPOS|INSTR"), "short,piece"),
  ...scalars(each("$(a, b)", "STARTS_WITH|STARTSWITH|ENDS_WITH|ENDSWITH"), "short,piece"),
  ...scalars("POSITION(b IN a); LOCATE(b, a)", "short,piece text,piece char,piece"),
  ...scalars(each("$(a, b)", "SUBSTRING|SUBSTR|REPEAT|LPAD|RPAD|LEFT|RIGHT"), "short,count"),
  ...scalars("SUBSTRING(a, b, c); SUBSTR(a, b, c)", "short,count,count"),
  ...scalars("LPAD(a, b, c); RPAD(a, b, c)", "short,count,piece"),
  ...scalars("LEFT(a, 2); RIGHT(a, 2); LEFT(a, 0); SUBSTRING(a FROM 2 FOR 1); SUBSTRING(a, -1)", "text char"),
  ...scalars("SPACE(a)", "count"),
  ...scalars("a LIKE b; a LIKE b ESCAPE '#'; a ILIKE b", "liked,pattern"),
  ...scalars(each("a LIKE '$'", "a|a%|A%|_|a_b|%b|é"), "liked char"),
  ...scalars("a NOT LIKE 'a%'; a LIKE 'a#%' ESCAPE '#'", "liked"),
];

const EPOCH_UNITS = "SECONDS|MINUTES|HOURS|DAYS";

const moments = [
  ...scalars(each("EXTRACT($ FROM a)", `${UNITS}|DOW|DOY|EPOCH`), "date stamp milli"),
  ...scalars(each("EXTRACT($ FROM a)", "HOUR|MINUTE|SECOND|EPOCH"), "time micro"),
  ...scalars(
    each("$(a)", "YEAR|QUARTER|MONTH|DAY|HOUR|MINUTE|SECOND|DAYOFMONTH|DAYOFYEAR"),
    "date milli big",
  ),
  ...scalars("DATE_PART('year', a); DATE_PART('second', a); LAST_DAY(a)", "date milli"),
  ...scalars(each("DATE_TRUNC('$', a)", UNITS.toLowerCase()), "date milli big"),
  ...scalars("DATETRUNC('day', a); DATE_TRUNC(a, 'month')", "date milli big"),
  ...scalars(`${each("FLOOR(a TO $)", UNITS)}; ${each("CEIL(a TO $)", "YEAR|MONTH|DAY|HOUR")}`, "date milli"),
  ...scalars(each("a + INTERVAL '1' $", "YEAR|MONTH|DAY|HOUR|SECOND"), MOMENTS),
  ...scalars(each("a - INTERVAL '$", "1' MONTH|1' DAY|1' HOUR|25' HOUR"), "date milli"),
  ...scalars(
    "DATE_ADD(a, INTERVAL 1 DAY); DATE_ADD(a, INTERVAL 1 HOUR); DATE_SUB(a, INTERVAL 1 MONTH)",
    "date milli",
  ),
  ...scalars("a + b; a - b; a + b * INTERVAL '1' DAY; a + INTERVAL b DAY", "date,count"),
  ...scalars(each("TIMESTAMPADD($, b, a)", "MONTH|WEEK|DAY|HOUR"), "date,count milli,count"),
  ...scalars("a - b; DATEDIFF(a, b)", "date,date stamp,stamp"),
  ...scalars(each("TIMESTAMPDIFF($, a, b)", "WEEK|DAY|HOUR|MINUTE|SECOND"), "date,date stamp,milli"),
  ...scalars(`${each("TOEPOCH$(a)", EPOCH_UNITS)}; ${each("FROMEPOCH$(a)", EPOCH_UNITS)}`, "big"),
  ...scalars(
    "FROMDATETIME('2024-02-29', 'yyyy-MM-dd'); DATE '2024-02-29'; TIMESTAMP '2024-02-29 10:00:00.5'",
  ),
];

const totals = [
  ...aggregates("SUM(a); AVG(a)", `${NUMBERS} bool`),
  ...aggregates("MIN(a); MAX(a)", `${NUMBERS} bool ordered char date milli`),
  ...aggregates("COUNT(a); COUNT(DISTINCT a)", "int double text char"),
  ...aggregates("COUNT(*); SUM(DISTINCT a); AVG(DISTINCT a); SUM(a) FILTER (WHERE a > 0)", "int"),
  ...aggregates("CAST(AVG(a) AS VARCHAR(60)); AVG(a) * 3", "count dec"),
  ...aggregates(each("$(a)", "VAR_POP|VAR_SAMP|STDDEV_POP|STDDEV_SAMP"), "count int dec double"),
  ...aggregates(
    "VARIANCE(a); STDDEV(a); DISTINCTCOUNT(a); DISTINCTCOUNTBITMAP(a); PERCENTILE(a, 50)",
    "count",
  ),
  ...aggregates("BIT_AND(a); BIT_OR(a); BIT_XOR(a)", "int big"),
  ...aggregates(each("$(a)", "BOOL_AND|BOOL_OR|EVERY|LOGICAL_AND|LOGICAL_OR|COUNTIF|COUNT_IF"), "bool"),
  ...aggregates("MINSTRING(a); MAXSTRING(a)", "piece"),
  ...aggregates("SINGLE_VALUE(a); ANY_VALUE(a - a)", "count"),
];

const windows = [
  ...probes("window", each("$ OVER (ORDER BY a)", "RANK()|DENSE_RANK()|PERCENT_RANK()|CUME_DIST()"), "count"),
  ...probes(
    "window",
    each(
      "$ OVER (ORDER BY id)",
      "ROW_NUMBER()|NTILE(2)|LAG(a)|LEAD(a, 2, 0)|FIRST_VALUE(a)|LAST_VALUE(a)|NTH_VALUE(a, 2)",
    ),
    "count",
  ),
  ...probes("window", each("$(a) OVER (ORDER BY id)", "COUNT|SUM|AVG|MIN|MAX"), "count dec"),
];

export const PROBES: readonly CalibrationProbe[] = [
  ...[logic, arithmetic, casts, texts, moments, totals, windows].flat(),
  ...LIBRARY_PROBES.flatMap((entry) => probes(...entry)),
];
