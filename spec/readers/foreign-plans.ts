/** Forms of plan that relcheck does not read. Each is named, so that it is not taken for bad SQL. */

/** After any comments. */
const SQL_START =
  /^(?:\s|--[^\n]*\n|#[^\n]*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*(?:\(\s*)*(?:select|with|table|set|explain\s+\w|values\s*(?:row\s*)?(?:\((?!tuples=|type=\[)|[\d']))/i;
/** What a client or a tree puts before a line's operator. */
const LINE = String.raw`^[ \t|│:+>*()\d-]{0,200}`;
const line = (operator: string): RegExp => new RegExp(LINE + operator, "m");

/** The first that matches names the form. */
const FORMS: readonly (readonly [name: string, marks: RegExp])[] = [
  ["Substrait's", /"relations"\s*:|\brelations\s*\{|"extension_?[uU]r[in]s"|^=== Plan\b/m],
  ["Calcite's JSON", /"rels"\s*:/],
  ["Calcite's XML", /<RelNode type=/],
  ["Graphviz's", /^\s*digraph\b/],
  [
    "MySQL's",
    /"query_block"\s*:|\bselect_type\b|^[\s|]*-> (?:Table scan|Index \w+|Covering index|Filter:|Nested loop \w+|Rows fetched)/m,
  ],
  [
    "Flink's physical",
    line(String.raw`\w*(?:Join\(joinType=\[[A-Z][a-z]|Aggregate\((?:isMerge|groupBy|select)=\[)`),
  ],
  ["Spark's", /^== (?:Physical|\w+ Logical) Plan ==$(?!\s*\w+\(\w+=\[)/m],
  [
    "Spark's",
    line(
      String.raw`'?(?:Project|Filter|Aggregate|Relation|LocalRelation|FileScan|HashAggregate|Sort|Join)\b[^\n]{0,400}?\w#\d+L?[\s,)\]]`,
    ),
  ],
  [
    "DataFusion's",
    line(
      String.raw`(?:(?:logical|physical)_plan\b|(?:Projection|TableScan|SubqueryAlias|EmptyRelation|\w+Exec): (?!rowcount))`,
    ),
  ],
  [
    "PostgreSQL's",
    /\(cost=\d+\.\d+\.\.|"Node Type"\s*:|\b(?:Seq|Index|Index Only|Bitmap Heap|CTE|Values|Function) Scan (?:Backward )?(?:on|using) /,
  ],
  ["DuckDB's", /┌─+┐[^]*\b(?:SEQ_SCAN|TABLE_SCAN|PROJECTION|DUMMY_SCAN)\b/],
  ["Trino's", line(String.raw`(?:Fragment \d+ \[[A-Z]|Output\[)`)],
  ["Hive's stage", /^[\s|]*STAGE (?:DEPENDENCIES|PLANS):/m],
  ["SQLite's", /^[|`]--(?:SCAN|SEARCH) /m],
  ["Oracle's", /^Plan hash value: /m],
];

/** Such as "PostgreSQL's". Undefined for SQL, and for text in no known form. */
export function foreignFormOf(text: string): string | undefined {
  return SQL_START.test(text) ? undefined : FORMS.find(([, marks]) => marks.test(text))?.[0];
}
