import type { DialectName } from "../../../spec/model/dialect.js";
import type { RealEngine } from "./engine.js";

/** The engine that gives each dialect its meaning. Its client is loaded only when it is opened. */
export const ENGINES: Partial<Record<DialectName, () => Promise<RealEngine>>> = {
  standard: async () => (await import("./postgres.js")).openPostgres(),
  calcite: async () => (await import("./adapter.js")).openCalcite(),
  mysql: async () => (await import("./mysql.js")).openMysql(),
};
