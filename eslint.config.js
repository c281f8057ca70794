import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

const FOLDERS = ["spec", "reference-impl", "oracle", "reports", "harness", "adapters"];
const IO_MODULES = ["node:fs", "node:fs/*", "node:child_process", "node:net", "node:http"];

/** Lets a core folder import only itself and `allowed`, and keeps I/O out of it. */
function importsOnly(folder, allowed) {
  const forbidden = FOLDERS.filter((other) => other !== folder && !allowed.includes(other));
  const patterns = [
    { regex: `^(\\.\\./)+(${forbidden.join("|")})/`, message: `${folder}/ may not import this folder.` },
    { group: IO_MODULES, message: "Only the harness performs I/O." },
  ];
  return { files: [`${folder}/**/*.ts`], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default defineConfig(
  { ignores: ["dist/", "build/", "coverage/", "relcheck-out/", ".venv/"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: { process: "readonly", console: "readonly", URL: "readonly" } } },
  {
    files: ["**/*.ts"],
    ignores: ["test/**"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  importsOnly("spec", []),
  importsOnly("reference-impl", ["spec"]),
  importsOnly("oracle", ["spec"]),
  importsOnly("reports", ["spec"]),
);
