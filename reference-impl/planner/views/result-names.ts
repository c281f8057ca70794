import { outputOf, passThrough, type Plan } from "../../../spec/model/plan.js";

const GENERATED = /^(EXPR\$\d+|\$f\d+|)$/;

/** Tidying drops a projection that only renames, which would show the client the view's names. */
export function withResultNames(plan: Plan, query: Plan): Plan {
  const asked = outputOf(query).map(({ name }) => name);
  const nameAt = (index: number, own: string): string =>
    GENERATED.test(asked[index] ?? "") ? own : asked[index];
  if (outputOf(plan).every(({ name }, index) => name === nameAt(index, name))) return plan;
  if (plan.kind === "sort") return { ...plan, input: withResultNames(plan.input, query) };
  const project = plan.kind === "project" ? plan : { input: plan, items: outputOf(plan).map(passThrough) };
  const items = project.items.map(({ column, expr }, index) => ({
    column: { ...column, name: nameAt(index, column.name) },
    expr,
  }));
  return { ...project, kind: "project", items };
}
