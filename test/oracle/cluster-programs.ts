import { DIALECTS } from "../../spec/model/dialect.js";
import { outputIds, type ExchangeStrategy, type Plan } from "../../spec/model/plan.js";
import { prepare } from "../../spec/program/prepare/index.js";
import { transformUp } from "../../spec/model/traverse.js";
import { statementOf } from "./support.js";

/** The query's plan on a cluster, with one kind of exchange above each scan. */
async function onCluster(sql: string, strategy: ExchangeStrategy) {
  const { plan } = await statementOf(sql);
  const exchanged = transformUp(plan, (input): Plan => {
    if (input.kind !== "scan") return input;
    return { kind: "exchange", input, strategy, keys: strategy === "hash" ? [outputIds(input)[2]] : [] };
  });
  return prepare({ plan: exchanged, source: "plan", distributed: true }, DIALECTS.standard);
}

export async function clusterPrograms() {
  return {
    localTotal: await onCluster("SELECT COUNT(*) FROM emp WHERE id IN (1, 2, 4)", "identity"),
    gatheredTotal: await onCluster("SELECT COUNT(*) FROM emp WHERE id < 0", "gather"),
    broadcast: await onCluster("SELECT COUNT(*) FROM emp", "broadcast"),
    hashed: await onCluster("SELECT id, dept FROM emp", "hash"),
    random: await onCluster("SELECT dept FROM emp", "random"),
    localJoin: await onCluster("SELECT e.id, d.id FROM emp e FULL JOIN dept d ON e.dept = d.id", "identity"),
    localLimit: await onCluster("SELECT id FROM emp LIMIT 1", "identity"),
    anyValue: await onCluster("SELECT ANY_VALUE(pay * 1.0::FLOAT8) FROM emp", "gather"),
    subquery: await onCluster(
      "SELECT id, (SELECT COUNT(*) FROM emp WHERE dept = d.id) FROM dept d",
      "identity",
    ),
  };
}
