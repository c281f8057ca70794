import { fileURLToPath } from "node:url";
import { quoteText } from "../../spec/model/values.js";

const script = fileURLToPath(new URL("fake-adapter.mjs", import.meta.url));

export const SCHEMA = "CREATE TABLE t (a INT, b INT NOT NULL)";
export const OPTIONS = { seed: 1, databases: 60 };

export const fakeCommand = (hello = "") => `"${process.execPath}" "${script}" ${hello}`;

/** A case to which the fake adapter gives this answer. */
export function answered(sql: string, answer: object) {
  return {
    schema: SCHEMA,
    sql: `SET fake='canned'; SET answer=${quoteText(JSON.stringify(answer))}; ${sql}`,
  };
}

/** Runs `action` with these environment variables set. */
export async function withEnv<T>(variables: Record<string, string>, action: () => Promise<T>): Promise<T> {
  const before = Object.keys(variables).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, variables);
  try {
    return await action();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}
