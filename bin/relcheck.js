#!/usr/bin/env node
import { existsSync } from "node:fs";
import module from "node:module";

const entry = new URL("../dist/harness/app/cli/bin.js", import.meta.url);
if (existsSync(entry)) {
  // Node 22 and later can keep compiled code between runs.
  module.enableCompileCache?.();
  await import(entry.href);
} else {
  console.error("relcheck: it has not been built. Run `npm run build` in its folder.");
  process.exitCode = 2;
}
