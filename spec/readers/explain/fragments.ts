/** A distributed plan as Doris shows one: cut into fragments wherever rows move between workers. */
import { tableKey } from "../../model/catalog.js";
import { placementOf } from "../../model/placement.js";
import { outputOf, type Exchange, type ExchangeStrategy, type Plan } from "../../model/plan.js";
import { inputsOf } from "../../model/traverse.js";
import { operatorLabels } from "./print/plan.js";
import type { PlanStyle } from "./spelling/vocabulary.js";

interface Fragment {
  readonly root: Plan;
  /** The exchange that its rows leave by, and the fragment that receives them. Absent for the result. */
  readonly sink?: { readonly exchange: Exchange; readonly to: number };
}

type Shuffle = Exchange & { readonly strategy: Exclude<ExchangeStrategy, "identity" | "lookup"> };

function movesRows(plan: Plan): plan is Shuffle {
  return plan.kind === "exchange" && plan.strategy !== "identity" && plan.strategy !== "lookup";
}

/** The fragment's operators, down to the exchanges that feed it. */
function operatorsOf(plan: Plan): Plan[] {
  return movesRows(plan) ? [plan] : [plan, ...inputsOf(plan).flatMap(operatorsOf)];
}

function routing(exchange: Exchange): string {
  if (exchange.strategy === "gather") return "UNPARTITIONED";
  if (exchange.strategy !== "hash") return exchange.strategy.toUpperCase();
  const names = new Map(outputOf(exchange).map(({ id, name }) => [id, name]));
  return `HASH_PARTITIONED: ${exchange.keys.map((key) => names.get(key)).join(", ")}`;
}

/** How the rows that enter here lie over the workers. A broadcast or a replica does not spread a fragment. */
function partitionsOf(plan: Plan): string[] {
  if (plan.kind === "exchange" && (plan.strategy === "broadcast" || plan.strategy === "lookup")) return [];
  if (movesRows(plan)) return [routing(plan)];
  if (plan.kind === "values") return ["UNPARTITIONED"];
  if (plan.kind === "join" && plan.lateral) return partitionsOf(plan.left);
  if (plan.kind !== "scan") return inputsOf(plan).flatMap(partitionsOf);
  const placement = placementOf(plan);
  if (placement.kind === "random") return ["RANDOM"];
  const columns = placement.columns.map((position) => plan.columns[position].name).join(", ");
  return [`BUCKETS: ${tableKey(plan.table)}(${columns})`];
}

/** It combines rows that have not left their buckets. */
function isColocated(plan: Plan): boolean {
  const combines =
    plan.kind === "setOp" ||
    plan.kind === "window" ||
    (plan.kind === "join" && !plan.lateral) ||
    (plan.kind === "aggregate" && plan.phase === "direct");
  const stays = (input: Plan): boolean => {
    const partitions = partitionsOf(input);
    return partitions.length > 0 && partitions.every((partition) => partition.startsWith("BUCKETS"));
  };
  return combines && inputsOf(plan).every(stays);
}

export function printFragments(plan: Plan, style: PlanStyle): string {
  const labels = operatorLabels(plan, style);
  const sendsToClient = plan.kind === "exchange" && plan.strategy === "gather" && !plan.order?.length;
  const fragments: Fragment[] = [{ root: sendsToClient ? plan.input : plan }];

  const lines = (node: Plan, indent: string, fragment: number): string[] => {
    if (movesRows(node)) {
      fragments.push({ root: node.input, sink: { exchange: node, to: fragment } });
      return [
        `${indent}EXCHANGE from fragment ${fragments.length - 1}${node.order?.length ? ", sorted" : ""}`,
      ];
    }
    const onlyABoundary = node.kind === "exchange" && node.strategy === "identity" && !node.order?.length;
    if (onlyABoundary) return lines(node.input, indent, fragment);
    return [
      indent + labels.get(node),
      ...inputsOf(node).flatMap((input) => lines(input, `${indent}  `, fragment)),
    ];
  };

  const texts: string[] = [];
  // Printing a fragment appends those that feed it.
  for (const [index, { root, sink }] of fragments.entries()) {
    texts.push(
      [
        `PLAN FRAGMENT ${index}`,
        `  PARTITION: ${[...new Set(partitionsOf(root))].join("; ") || "ANY"}`,
        `  HAS_COLO_PLAN_NODE: ${operatorsOf(root).some(isColocated)}`,
        sink ? `  STREAM DATA SINK to fragment ${sink.to}, ${routing(sink.exchange)}` : "  RESULT SINK",
        ...lines(root, "    ", index),
      ].join("\n"),
    );
  }
  return `${texts.join("\n\n")}\n`;
}
