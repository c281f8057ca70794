/** `relcheck audit`: runs another project's goldens as they stand. */
import { InputError } from "../../../spec/model/errors.js";
import { isCalciteScript, readCalciteScript } from "../../cases/calcite-script.js";
import { readCalciteXml, type ResourceNames } from "../../cases/calcite-xml.js";
import type { Case } from "../../cases/case.js";
import { readFixtures, type Fixture } from "../../cases/fixtures.js";
import { expandFolders, type FileSource, type ReadFile } from "../../io/files.js";
import type { Source } from "../../io/source.js";
import { runCases } from "../run/run-cases.js";
import type { Findings, Run } from "../run/command.js";

export interface AuditOptions {
  readonly files: readonly string[];
  readonly schema?: Source;
  /** Also check each Calcite test's SQL against its first plan. */
  readonly sql?: boolean;
  /** The XML resources to compare, as `BEFORE,AFTER`. */
  readonly resources?: string;
}

function auditCase(fixture: Fixture): Case {
  if (fixture.kind === "settled") return fixture;
  const { id, description, file, line, schema, dialect, sql, output, expectedException } = fixture;
  const head = { id, description, file, line };
  if (expectedException === undefined && output !== undefined) {
    return { kind: "pinot-audit", ...head, schema, dialect, sql, plan: output };
  }
  const reason =
    expectedException === undefined ? "the case has no plan" : "the case expects an error, not a plan";
  return { kind: "settled", ...head, verdict: "skipped", reason };
}

function isXml({ text }: Source): boolean {
  return text.trimStart().startsWith("<");
}

function resourceNames(written: string | undefined): ResourceNames | undefined {
  if (written === undefined) return undefined;
  const names = written.split(",").map((name) => name.trim());
  if (names.length === 2 && !names.includes("") && names[0] !== names[1]) return [names[0], names[1]];
  throw new InputError(
    `--resources must name two different resources, not "${written}"`,
    {},
    "Write BEFORE,AFTER, as in planBefore,planMid",
  );
}

const isPinot = (source: Source): boolean => !isXml(source) && !isCalciteScript(source);

function casesOf(source: FileSource, { schema, sql = false, resources }: AuditOptions): Case[] {
  if (isPinot(source)) return readFixtures(source, schema).map(auditCase);
  if (schema === undefined) {
    throw new InputError("Calcite's goldens hold no schema", { file: source.file }, "Pass --schema FILE");
  }
  if (!isXml(source)) return readCalciteScript(source, schema);
  return readCalciteXml(source, schema, { sql, resources: resourceNames(resources) });
}

export async function auditCommand(options: AuditOptions, run: Run, read: ReadFile): Promise<Findings> {
  const sources = expandFolders(options.files, [".json", ".xml", ".iq"]).map(read);
  const cases = sources.flatMap((source) => casesOf(source, options));
  const projects = new Set(sources.map((source) => (isPinot(source) ? "Pinot" : "Calcite")));
  return {
    optimizer: `${[...projects].join(" and ")} (recorded plans)`,
    sought: `audit looks for XML tests with both ${resourceNames(options.resources)?.join(" and ") ?? "a planBefore and a planAfter"}, for !plan in .iq scripts, and for Pinot cases with sql and a plan as output`,
    results: await runCases(cases, run),
  };
}
