import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";
import { importOrder } from "./scripts/import-order.mjs";

const IO_MODULES = ["node:fs", "node:fs/*", "node:child_process", "node:net", "node:http"];
const WITHOUT_IO = ["spec", "reference-impl", "oracle", "prover", "reports", "harness/verifier"];

export default defineConfig(
  { ignores: ["dist/", "build/", "coverage/", "relcheck-out/", ".venv/", ".mysql/"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: { process: "readonly", console: "readonly", URL: "readonly" } } },
  {
    files: ["**/*.ts"],
    ignores: ["test/**"],
    plugins: { relcheck: { rules: { "import-order": importOrder } } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "relcheck/import-order": "error",
    },
  },
  {
    files: WITHOUT_IO.map((folder) => `${folder}/**/*.ts`),
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ group: IO_MODULES, message: "This folder performs no I/O." }] },
      ],
    },
  },
);
