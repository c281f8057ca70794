// An adapter that does what each query's `SET` options tell it to. Its arguments change its hello.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const print = (message) => console.log(JSON.stringify(message));
const hello = { protocol: 1, name: "fake", rules: ["Tidy", "Drop", "Other"] };
for (const [key, value] of process.argv.slice(2).map((argument) => argument.split("="))) {
  hello[key] = /^(true|\d+)$/.test(value) ? JSON.parse(value) : value;
}
print(hello);

/** Runs `SELECT a FROM t`. Rows whose `a` is NULL are lost while any rule named in `buggy` is on. */
function execute({ data, options, skipRules, watch, databases }) {
  if (data[0][0]?.[0] === "crash") process.exit(7);
  if (databases && !hello.batches) return { error: "it was sent databases" };
  if (watch && !hello.watches) return { error: "it was sent watch" };
  const buggy = options.buggy?.split(",") ?? [];
  const losesNulls = buggy.some((rule) => !skipRules.includes(rule));
  const rows = data[0].map((row) => [row[0]]).filter(([a]) => a !== null || !losesNulls);
  if (options.overflow && rows.length === 1) return { dataError: "overflow" };
  return { rows, explain: "Scan(t)", rulesFired: hello.watches && (watch ?? hello.rules) };
}

const behaviours = {
  echo: ({ sql }) => ({ sql }),
  canned({ options, steps, data }) {
    if (data && options.rows) return { rows: JSON.parse(options.rows) };
    return { ...JSON.parse(options.answer), ...(!steps && { steps: undefined }) };
  },
  execute,
  family() {
    const grandchild = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { stdio: "ignore" });
    process.on("SIGTERM", () => {});
    return { sql: `${process.pid} ${grandchild.pid}` };
  },
  hang() {
    console.error("thinking hard");
    for (;;);
  },
  crash() {
    console.error("segmentation fault in Drop");
    process.exit(7);
  },
  garbage() {
    console.error("debugging left on");
    console.log("hello, world");
  },
  flood() {
    process.stdout.write("x".repeat(65 * 1024 * 1024));
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  for (const database of request.databases ?? [{}]) {
    const behaviour = behaviours[request.options.fake ?? (hello.executes ? "execute" : "echo")];
    const answer = behaviour({ ...request, ...database });
    if (answer) print({ id: request.id, ...answer });
  }
}
