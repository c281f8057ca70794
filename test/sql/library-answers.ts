/** Queries of nested values and ordered aggregates over the rows of support.ts, with an engine's answers. */
export const NESTED_ANSWERS: [sql: string, rows: string][] = [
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
  ["SELECT id FROM t ORDER BY ARRAY[b, a]", "1 | 2 | 4 | 3"],
  ["SELECT id FROM t WHERE a = ANY (ARRAY(SELECT a FROM u ORDER BY a))", "1 | 2"],
  ["SELECT string_agg(s, ';' ORDER BY b DESC, d NULLS FIRST) FILTER (WHERE id > 1) FROM t", " x ;Ab%"],
];

/** What `standard` takes from DuckDB, since PostgreSQL lacks it. */
export const DUCKDB_ANSWERS: [sql: string, rows: string][] = [
  ["SELECT arg_min(id, d), arg_max(id, d), min_by(s, id), max_by(b, id) FROM t", "1,3,ab,20"],
  ["SELECT listagg(s ORDER BY id), group_concat(id, '-' ORDER BY id DESC) FROM t", "ab,Ab%, x ,4-3-2-1"],
  ["SELECT try_cast(b * 2000 AS SMALLINT), try_cast(s AS INT) FROM t WHERE id < 3", "20000,null | null,null"],
  ["SELECT try_cast(' -12 ' AS INT), try_cast('40000' AS SMALLINT), try_cast(2.5 AS INT)", "-12,null,3"],
  ["SELECT try_cast(c * 4.43 AS DECIMAL(2, 1)) IS NULL FROM u WHERE a > 0", "false | true"],
  ["SELECT id FROM t WHERE regexp_matches(s, 'b.')", "2"],
];
