// Bundles the sources into dist/. Loading some 250 modules one by one would take longer than most checks.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { relative, sep } from "node:path";
import { build } from "esbuild";

const OWN_URL = "import.meta.url";
const ENTRIES = [
  "harness/index.ts",
  "harness/arbitraries.ts",
  "harness/app/cli/bin.ts",
  "harness/app/run/worker.ts",
  ...readdirSync("adapters")
    .map((folder) => `adapters/${folder}/main.ts`)
    .filter(existsSync),
];

/** Modules that hand their own address to worker threads, which must find a file there. */
const taskModules = readdirSync("harness", { recursive: true })
  .map((name) => `harness/${name}`)
  .filter(
    (file) => file.endsWith(".ts") && /\bmodule(:| =) import\.meta\.url/.test(readFileSync(file, "utf8")),
  );

/** Gives each module the address that it would have unbundled, whichever file of dist/ its code lands in. */
const ownAddresses = {
  name: "own-addresses",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const output = relative(".", path).replaceAll(sep, "/").replace(/\.ts$/, ".js");
      const address = `(${OWN_URL}.slice(0, ${OWN_URL}.lastIndexOf("/dist/")) + ${JSON.stringify(`/dist/${output}`)})`;
      return { contents: readFileSync(path, "utf8").replaceAll(OWN_URL, address), loader: "ts" };
    });
  },
};

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: [...ENTRIES, ...taskModules],
  outdir: "dist",
  outbase: ".",
  chunkNames: "harness/chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
  plugins: [ownAddresses],
});
