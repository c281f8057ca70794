/** Orders the built-in fixtures so that those that concern a mutant come first. */
import { planQuery, type TraceEvent } from "../../reference-impl/planner/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { parseStatement } from "../../spec/readers/sql/index.js";
import type { FixtureCase } from "../cases/case.js";
import { catalogOf } from "../cases/catalogs.js";
import { builtInFixtures } from "../cases/fixtures.js";
import type { Mutant } from "./mutant.js";

interface Traced {
  readonly fixture: FixtureCase;
  readonly trace: readonly TraceEvent[];
}

let traced: readonly Traced[] | undefined;

function traceFixtures(): Traced[] {
  return builtInFixtures().flatMap((fixture) => {
    if (fixture.kind !== "fixture" || fixture.expectedException !== undefined) return [];
    const dialect = DIALECTS[fixture.dialect ?? "pinot"];
    const catalog = catalogOf(fixture.schema, dialect);
    const { trace } = planQuery(parseStatement(fixture.sql, catalog, dialect), catalog, dialect, {
      trace: true,
    });
    return [{ fixture, trace }];
  });
}

/** Every fixture that has a plan. The SQL parser must be loaded. */
export function fixturesFor({ rule, droppedGuard }: Mutant): FixtureCase[] {
  const concern = ({ trace }: Traced): number => {
    const events = trace.filter((event) => event.rule === rule.name);
    return Number(events.length > 0) + Number(events.some(({ guard }) => guard === droppedGuard));
  };
  return (traced ??= traceFixtures())
    .toSorted((a, b) => concern(b) - concern(a))
    .map(({ fixture }) => fixture);
}
