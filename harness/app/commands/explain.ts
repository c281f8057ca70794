/** `relcheck explain`: the reference plan of one query. */
import { planQuery, type Planned } from "../../../reference-impl/planner/index.js";
import { printFragments } from "../../../spec/readers/explain/fragments.js";
import { DIALECTS, type DialectName } from "../../../spec/model/dialect.js";
import { located } from "../../../spec/model/errors.js";
import { loadSqlParser, parseStatement } from "../../../spec/readers/sql/index.js";
import { catalogOf } from "../../cases/catalogs.js";
import { jsonText } from "../../io/json-text.js";
import type { Source } from "../../io/source.js";

export interface ExplainOptions {
  readonly dialect?: DialectName;
  readonly trace?: boolean;
  readonly fragments?: boolean;
  readonly format?: "pretty" | "json";
}

export async function planOf(sql: Source, schema: Source, options: ExplainOptions): Promise<Planned> {
  await loadSqlParser();
  const dialect = DIALECTS[options.dialect ?? "pinot"];
  const catalog = catalogOf(schema, dialect);
  return located({ file: sql.file }, () =>
    planQuery(parseStatement(sql.text, catalog, dialect), catalog, dialect, { trace: options.trace }),
  );
}

function traceText({ trace }: Planned): string {
  if (trace.length === 0) return "No rule matched.\n";
  const lines = ["Trace"];
  trace.forEach(({ phase, rule, outcome, guard, at }, i) => {
    if (phase !== trace[i - 1]?.phase) lines.push(`  ${phase}`);
    const stopped = guard === undefined ? "" : `, stopped by ${guard}`;
    lines.push(`    ${outcome.padEnd(8)} ${rule}${stopped}${at === undefined ? "" : `, at ${at}`}`);
  });
  return `${lines.join("\n")}\n`;
}

function viewText({ view }: Planned): string | undefined {
  return view && `Served by the view ${view.materializedViewQueried}: ${view.strategy}, ${view.mode}\n`;
}

export async function explainCommand(sql: Source, schema: Source, options: ExplainOptions): Promise<string> {
  const planned = await planOf(sql, schema, options);
  const fragments = options.fragments ? printFragments(planned.query.plan, planned.style) : undefined;
  if (options.format === "json") {
    const { text: plan, shuffles, rulesFired, view } = planned;
    const trace = options.trace ? planned.trace : undefined;
    return jsonText({ formatVersion: 1, plan, shuffles, rulesFired, ...view, fragments, trace }, 2);
  }
  const sections = [fragments ?? planned.text, viewText(planned), options.trace && traceText(planned)];
  return sections.filter(Boolean).join("\n");
}
