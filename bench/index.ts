/** `npm run bench -- CORPUS [PART…]`. Every ratio is of two things measured in this run. */
import { availableParallelism, cpus } from "node:os";
import { fuzzing, fuzzingDuckdb, limit, timeToWitness } from "./release.js";
import { jobs, scaling, startUp } from "./scaling.js";
import { throughput } from "./throughput.js";

const PARTS: Readonly<Record<string, (corpus: string) => void | Promise<void>>> = {
  throughput,
  witness: timeToWitness,
  fuzz: fuzzing,
  duckdb: fuzzingDuckdb,
  limit,
  jobs,
  "start-up": startUp,
  scaling,
};

const [corpus, ...chosen] = process.argv.slice(2);
if (corpus === undefined || chosen.some((name) => !Object.hasOwn(PARTS, name))) {
  console.error(`usage: npm run bench -- CORPUS [${Object.keys(PARTS).join("] [")}]`);
  process.exitCode = 2;
} else {
  console.log(`Node ${process.version}, ${availableParallelism()} cores, ${cpus()[0]?.model}`);
  for (const name of chosen.length > 0 ? chosen : Object.keys(PARTS)) await PARTS[name](corpus);
}
