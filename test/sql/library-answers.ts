/** Queries of nested values and ordered aggregates over the rows of support.ts, with an engine's answers. */
export const NESTED_ANSWERS: [sql: string, rows: string][] = [
  ["SELECT mode() WITHIN GROUP (ORDER BY b), mode() WITHIN GROUP (ORDER BY id DESC) FROM t", "20,4"],
  ["SELECT id FROM t WHERE s LIKE ANY (ARRAY['a%', '%x%'])", "1 | 4"],
  ["SELECT id FROM t WHERE s NOT LIKE ALL (ARRAY['a%', '%x%'])", "2"],
  ["SELECT id FROM t WHERE (a, b) = (SELECT a, 20 FROM u WHERE a = 1)", "2"],
  [
    "SELECT u.a, count(t), count(t.*) FROM u LEFT JOIN t ON t.a = u.a GROUP BY u.a",
    "1,2,2 | 3,0,0 | null,0,0",
  ],
  ["SELECT a FROM u WHERE EXISTS (SELECT FROM t WHERE t.a = u.a)", "1"],
  ["SELECT x, n FROM t, unnest(ARRAY[b, a]) WITH ORDINALITY z (x, n) WHERE id = 3", "2,2 | null,1"],
  ["SELECT * FROM unnest(ARRAY[1, 2], ARRAY['p']) z (x, y)", "1,p | 2,null"],
  [
    "SELECT id, z FROM t LEFT JOIN unnest(string_to_array(s, 'b')) z ON z = 'a' WHERE id IN (1, 3)",
    "1,a | 3,null",
  ],
  ["SELECT unnest(ARRAY[1, 2]), count(*) OVER () FROM u WHERE a = 1", "1,1 | 2,1"],
  ["SELECT unnest(ARRAY[a, 1]) AS x, count(*) FROM u GROUP BY 1", "1,4 | 3,1 | null,1"],
  ["SELECT unnest(array_agg(DISTINCT b)) AS x FROM t ORDER BY x DESC LIMIT 2", "null | 20"],
  ["SELECT a, array_agg(s ORDER BY id DESC) FROM t GROUP BY a", '1,{Ab%,ab} | 2,{NULL} | null,{" x "}'],
  ["SELECT ARRAY(SELECT id FROM t WHERE t.a = u.a ORDER BY b DESC) FROM u", "{2,1} | {} | {}"],
  ["SELECT ROW(id, s, ARRAY[a, b], a > 1) FROM t WHERE id > 2", '(3,,"{2,NULL}",t) | (4," x ","{NULL,20}",)'],
  ["SELECT sum(g), count(*) FROM generate_series(10, 1, -4) g", "18,3"],
  [
    "SELECT count(*) FROM generate_series(DATE '2020-01-30', DATE '2020-02-02', INTERVAL '1 day') g JOIN t ON d = g",
    "2",
  ],
  [
    "SELECT id, array_agg(b) OVER (PARTITION BY a ORDER BY id DESC) FROM t",
    "1,{20,10} | 2,{20} | 3,{NULL} | 4,{20}",
  ],
  ["SELECT id FROM t ORDER BY ARRAY[b, a]", "1 | 2 | 4 | 3"],
  ["SELECT id FROM t WHERE a = ANY (ARRAY(SELECT a FROM u ORDER BY a))", "1 | 2"],
  ["SELECT string_agg(s, ';' ORDER BY b DESC, d NULLS FIRST) FILTER (WHERE id > 1) FROM t", " x ;Ab%"],
];

/** What `standard` takes from DuckDB, since PostgreSQL lacks it. */
export const DUCKDB_ANSWERS: [sql: string, rows: string][] = [
  ["FROM t SELECT id WHERE a IN (FROM u SELECT a)", "1 | 2"],
  ["WITH w AS (FROM u WHERE a > 1) FROM w SELECT a UNION ALL FROM t SELECT b WHERE id = 1", "10 | 3"],
  [
    "SELECT arg_max(a, id), max_by(b, id), count(), list(a ORDER BY id)[3] FROM t WHERE id < 4 OR a IS NULL",
    "2,20,4,2",
  ],
  ["SELECT id FROM t WHERE a = ANY [2, 5]", "3"],
  ["SELECT * FROM (SELECT b, id FROM t) PIVOT (max(id) FOR b IN (10, NULL))", "1,3"],
  ["SELECT * EXCLUDE c FROM u", "1 | 3 | null"],
  ["SELECT id, [a, b][2], a IN [1, 5] FROM t WHERE id < 4", "1,10,true | 2,20,true | 3,null,false"],
  ["SELECT count(*) FILTER (a = 1), median(id), median(b) FROM t", "2,2.5,20"],
  ["SELECT arg_min(id, d), arg_max(id, d), min_by(s, id), max_by(b, id) FROM t", "1,3,ab,20"],
  ["SELECT listagg(s ORDER BY id), group_concat(id, '-' ORDER BY id DESC) FROM t", "ab,Ab%, x ,4-3-2-1"],
  ["SELECT try_cast(b * 2000 AS SMALLINT), try_cast(s AS INT) FROM t WHERE id < 3", "20000,null | null,null"],
  ["SELECT try_cast(' -12 ' AS INT), try_cast('40000' AS SMALLINT), try_cast(2.5 AS INT)", "-12,null,3"],
  ["SELECT try_cast(c * 4.43 AS DECIMAL(2, 1)) IS NULL FROM u WHERE a > 0", "false | true"],
  ["SELECT id FROM t WHERE regexp_matches(s, 'b.')", "2"],
  ["SELECT id FROM t WHERE regexp_full_match(s, 'a|.b')", "1"],
  ["SELECT regexp_extract(s, 'b.?'), regexp_extract(s, '(.)b', 1) FROM t", ", | b%,A | b,a | null,null"],
  [
    "SELECT contains(s, 'b%'), prefix(s, 'a'), contains(s, '') FROM t WHERE id < 4",
    "false,true,true | null,null,null | true,false,true",
  ],
  [
    "SELECT strftime(d, '%Y-%m-%d %y %b %B %j %a %A %H %I:%M:%S %p') FROM t WHERE id = 1",
    "2020-01-31 20 Jan January 031 Fri Friday 00 12:00:00 AM",
  ],
  ["SELECT xor(b, 6), -b // 3, b ** 2 FROM t WHERE id = 1", "12,-3,100"],
  [
    "SELECT first(b ORDER BY id DESC), last(b ORDER BY d NULLS FIRST, id), first(s ORDER BY b NULLS FIRST) FROM t",
    "20,null,null",
  ],
  [
    "SELECT quantile_disc(id, 0.5), quantile_disc(id, 0.3), quantile_disc(b, 0.9), quantile_cont(id, 0.5) FROM t",
    "2,2,20,2.5",
  ],
  ["SELECT (list(b ORDER BY id DESC))[2], sum(b ORDER BY s) FROM t", "null,50"],
  [
    "SELECT try_cast(b * 20 AS UTINYINT), try_cast(-a AS UINTEGER), CAST(b AS UBIGINT) FROM t WHERE id < 3",
    "200,null,10 | null,null,20",
  ],
  [
    "SELECT try_cast(b / 4::FLOAT8 AS INT), try_cast(b * 1e9::FLOAT8 AS INT), try_cast(b AS BOOLEAN) FROM t WHERE id = 1",
    "2,null,true",
  ],
  [
    "SELECT try_cast('2020-02-03' AS DATE), try_cast(s AS DATE), try_cast('1.25' AS DECIMAL(2, 1)), try_cast(s AS DOUBLE) FROM t WHERE id = 1",
    "2020-02-03,null,1.3,null",
  ],
  ["SELECT count(*), sum(i) FROM range(4) r (i), range(5, 1, -2) q (j)", "8,12"],
  [
    "SELECT id FROM t WHERE s COLLATE NOCASE IN ('AB', 'x') OR s COLLATE NOCASE BETWEEN 'ab$' AND 'AC'",
    "1 | 2",
  ],
  [
    "SELECT t.id, v.id FROM t ASOF LEFT JOIN (SELECT id, a, b + 5 AS b FROM t) v USING (a, b)",
    "1,null | 2,1 | 3,null | 4,null",
  ],
];
