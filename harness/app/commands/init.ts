/** `relcheck init`: a working example, its configuration and a workflow. */
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../spec/model/errors.js";
import { packageFile } from "../../io/package-root.js";
import { readFixtures } from "../../cases/fixtures.js";
import { withGoldens, type NewGolden } from "../../cases/golden-edit.js";
import { readFile, touching, writeAtomically, type FileSource } from "../../io/files.js";
import { planOf } from "./explain.js";

const FIXTURES = "relcheck/plans.json";

/** Each file that `init` writes, and its model in examples/starter. */
const STARTER: Readonly<Record<string, string>> = {
  "relcheck.config.json": "config.json",
  "relcheck/schema.sql": "schema.sql",
  [FIXTURES]: "plans.json",
  "relcheck/pairs.jsonl": "pairs.jsonl",
  ".github/workflows/relcheck.yml": "workflow.yml",
};

/** The goldens are planned now, so that they are those of the installed planner. */
async function withPlans(fixtures: FileSource): Promise<string> {
  const goldens: NewGolden[] = [];
  for (const fixture of readFixtures(fixtures)) {
    if (fixture.kind !== "fixture") continue;
    const { text } = await planOf({ text: fixture.sql }, fixture.schema, { dialect: fixture.dialect });
    goldens.push({ group: fixture.group, index: fixture.index, text });
  }
  return withGoldens(fixtures.text, goldens);
}

/** Returns the paths written. If any of them is taken, it writes none. */
export async function initCommand(folder: string): Promise<string[]> {
  const files = new Map<string, string>();
  for (const [name, model] of Object.entries(STARTER)) {
    const file = join(folder, name);
    if (touching(file, "write", () => lstatSync(file, { throwIfNoEntry: false }))) {
      throw new InputError(
        "it exists already, so nothing was written",
        { file },
        "Move it, or name another folder",
      );
    }
    const source = readFile(packageFile(`examples/starter/${model}`));
    files.set(file, name === FIXTURES ? await withPlans(source) : source.text);
  }
  for (const [file, text] of files) writeAtomically(file, text);
  return [...files.keys()];
}
