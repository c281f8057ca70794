import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The path of a file that ships uncompiled, whether this code runs from its source or from dist/. */
export function packageFile(path: string): string {
  const source = new URL("../../", import.meta.url);
  const root = existsSync(new URL("package.json", source)) ? source : new URL("../", source);
  return fileURLToPath(new URL(path, root));
}
