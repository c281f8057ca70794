/** Whether `npm ci` on a CI runner would install relcheck for a project. */
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { readFile } from "../../io/files.js";

const SECTIONS = ["devDependencies", "dependencies", "optionalDependencies"] as const;
const LOCAL_PATH = /^(?:(?:git\+)?file:(?:\/\/)?|link:|portal:|(?=[./\\]|~[/\\]|[A-Za-z]:[/\\]))(.*)$/;
const REMEDY = "Install it from a git URL, or commit a tarball made by `npm pack` and install that.";

type Manifest = Partial<Record<(typeof SECTIONS)[number], Record<string, unknown>>> | null;

/** The folder, or the nearest one above it, that holds `name`. */
function nearestWith(name: string, folder: string): string | undefined {
  if (existsSync(join(folder, name))) return folder;
  return folder === dirname(folder) ? undefined : nearestWith(name, dirname(folder));
}

/** How a project's package.json asks for relcheck. One that cannot be read asks for nothing. */
function requestedAs(project: string): string | undefined {
  try {
    const manifest = JSON.parse(readFile(join(project, "package.json")).text) as Manifest;
    return SECTIONS.map((section) => manifest?.[section]?.relcheck).find((spec) => typeof spec === "string");
  } catch {
    return undefined;
  }
}

/** Why the workflow written to `folder` would not find relcheck. Undefined if it would. */
export function installationWarning(folder: string): string | undefined {
  const project = nearestWith("package.json", resolve(folder));
  const spec = project && requestedAs(project);
  if (!project || !spec)
    return `the workflow runs \`npm ci\`, but no package.json here depends on relcheck. ${REMEDY}`;
  const path = LOCAL_PATH.exec(spec)?.[1];
  if (path === undefined) return undefined;
  const checkout = nearestWith(".git", project) ?? project;
  const outside = relative(checkout, resolve(project, path)).split(sep)[0] === "..";
  if (!outside && !isAbsolute(path) && !path.startsWith("~")) return undefined;
  return `relcheck is installed from ${spec}, a path that the workflow's runner will not have. ${REMEDY}`;
}
