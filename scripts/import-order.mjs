// The order of the folders, and the ESLint rule that holds it.
import { dirname, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * For each folder that has folders in it: what it holds, each importing only what comes before it.
 * "." stands for the folder's own files. An order leaves no room for a circle.
 */
const ORDER = {
  "": [
    "spec",
    "reference-impl",
    "oracle",
    "prover",
    "reports",
    "harness",
    "adapters",
    "bench",
    "test",
    "scripts",
  ],
  spec: ["model", "program", "readers"],
  "spec/program": [".", "functions", "sketches", "hints", "departures", "prepare"],
  "spec/readers": ["sql", "explain", "doris", "."],
  "spec/readers/sql": ["text", "bind", "views", "ddl", "."],
  "spec/readers/explain": ["spelling", "print", "read", "."],
  "reference-impl": ["planner", "executor"],
  "reference-impl/planner": ["driver", "support", "rules", "distribution", "views", "."],
  "reference-impl/planner/distribution": ["layout", "rules", "."],
  "reference-impl/executor": ["runtime", "."],
  prover: ["smt", "values", "plans", "databases", "."],
  reports: ["parts", "html", "."],
  harness: ["verifier", "backends", "io", "cases", "optimizers", "fuzz", "mutants", "app", "."],
  "harness/verifier": ["search", "analysis", "judging", "."],
  "harness/fuzz": ["generate", "."],
  "harness/app": ["run", "commands", "cli", "library"],
  adapters: ["shared", "duckdb", "postgres", "mysql", "doris"],
  scripts: ["corpus", "campaigns", "."],
};

/** These import nothing from outside themselves but what is listed, so that each is an independent check. */
const ISOLATED = {
  "reference-impl/executor": ["spec"],
  "reference-impl": ["spec"],
  oracle: ["spec"],
  prover: ["spec"],
  reports: ["spec"],
  "harness/verifier": ["spec"],
};

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const foldersOf = (file) => relative(ROOT, file).split(sep).slice(0, -1);
const isIn = (folders, folder) => `${folders.join("/")}/`.startsWith(`${folder}/`);

/** Why a file in one folder may not import one in another. Undefined if it may. */
function objection(from, to) {
  for (const [folder, allowed] of Object.entries(ISOLATED)) {
    if (isIn(from, folder) && ![folder, ...allowed].some((other) => isIn(to, other)))
      return `${folder}/ imports only ${allowed.join(" and ")}.`;
  }
  let depth = 0;
  while (depth < from.length && from[depth] === to[depth]) depth++;
  const [importer, imported] = [from[depth] ?? ".", to[depth] ?? "."];
  if (importer === imported) return undefined;
  const parent = from.slice(0, depth).join("/");
  const order = ORDER[parent] ?? [];
  const unplaced = [importer, imported].find((name) => !order.includes(name));
  if (unplaced) return `Give "${unplaced}" a place under "${parent}" in scripts/import-order.mjs.`;
  if (order.indexOf(imported) < order.indexOf(importer)) return undefined;
  return `In "${parent}", "${importer}" comes before "${imported}" and may not import it.`;
}

export const importOrder = {
  meta: { type: "problem", schema: [] },
  create(context) {
    const check = (node, path) => {
      if (typeof path !== "string" || !path.startsWith(".")) return;
      const target = resolve(dirname(context.filename), path);
      const message = objection(foldersOf(context.filename), foldersOf(target));
      if (message) context.report({ node, message });
    };
    const bySource = (node) => check(node, node.source?.value);
    return {
      ImportDeclaration: bySource,
      ImportExpression: bySource,
      ExportNamedDeclaration: bySource,
      ExportAllDeclaration: bySource,
      TSImportType: bySource,
    };
  },
};
