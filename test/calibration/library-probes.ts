/** The probes of the library's functions: each entry is a form, its expressions and their signatures. */
import type { Probe } from "./probe.js";

type Entry = readonly [form: Probe["form"], expressions: string, signatures: string];

const ELEMENTS = "bool big dec double text date micro";
const PARTS = "count,count piece,piece";

const nested: Entry[] = [
  ["scalar", "(ARRAY[a, NULL])[1]; ARRAY[a] = ARRAY[a, NULL]", `${ELEMENTS} char time`],
  ["scalar", "ARRAY[a, NULL]", "int text"],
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

const ordered: Entry[] = [
  ["aggregate", "ARRAY_AGG(a ORDER BY a DESC); ARRAY_AGG(DISTINCT a ORDER BY a NULLS FIRST)", "count"],
  ["aggregate", "(ARRAY_AGG(a ORDER BY a))[2]", ELEMENTS],
  ["aggregate", "STRING_AGG(a, '-' ORDER BY a); STRING_AGG(DISTINCT a, NULL ORDER BY a DESC)", "piece"],
  ["aggregate", "LISTAGG(a) WITHIN GROUP (ORDER BY a); LISTAGG(a, '-') WITHIN GROUP (ORDER BY a DESC)", "piece"],
  ["aggregate", "GROUP_CONCAT(a ORDER BY a); GROUP_CONCAT(DISTINCT a ORDER BY a DESC SEPARATOR '-')", "count"],
  ["aggregate", "ARG_MIN(-a, a); ARG_MAX(-a, a); MIN_BY(-a, a); MAX_BY(-a, a)", "count"],
  ["aggregate", "PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY a)", "count dec"],
  ["aggregate", "PERCENTILE_CONT(0.3) WITHIN GROUP (ORDER BY a DESC)", "count"],
  ["aggregate", "PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY a)", "count dec date"],
  ["aggregate", "PERCENTILE_DISC(0) WITHIN GROUP (ORDER BY a DESC)", "count"],
];

export const LIBRARY_PROBES: readonly Entry[] = [...nested, ...ordered];
