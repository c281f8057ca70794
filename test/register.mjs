import { register } from "tsx/esm/api";

register();

// Mocha would `require` the tests, and a module that is also imported lazily would then load twice.
Object.defineProperty(process.features, "require_module", { value: false });

// Mocha gives a parallel worker one second to end, which may not be enough to write its coverage.
if (process.env.MOCHA_WORKER_ID !== undefined) process.on("SIGTERM", () => process.exit());
