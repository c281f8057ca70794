/** Reads fixture files, which are in the format of Pinot's planner goldens. */
import type { DialectName } from "../../spec/model/dialect.js";
import { InputError } from "../../spec/model/errors.js";
import { packageFile } from "../io/package-root.js";
import { expandFolders, readFile, type FileSource } from "../io/files.js";
import { validated } from "../io/formats.js";
import { parseJson, type JsonDocument } from "../io/json.js";
import type { Source } from "../io/source.js";
import type { Case, FixtureCase, SettledCase } from "./case.js";
import { readSchema, schemaRelativeTo } from "./schemas.js";

interface FixtureQuery {
  readonly sql: string;
  readonly description?: string | null;
  readonly output?: string | readonly string[] | null;
  readonly expectedException?: string | null;
  readonly ignored?: boolean | null;
}

interface FixtureGroup {
  readonly ignored?: boolean | null;
  readonly schema?: string;
  readonly dialect?: DialectName;
  readonly queries: readonly FixtureQuery[];
}

/** A case, and where `--update` finds it in its file. */
export type Fixture = (FixtureCase | SettledCase) & { readonly group: string; readonly index: number };

/** A group's own schema comes before `fallback`, so that one run can mix files of both kinds. */
export function readFixtures(source: FileSource, fallback?: Source): Fixture[] {
  const document = parseJson(source);
  const groups = validated<Record<string, FixtureGroup>>(document, "fixture");
  const names = document.keys().filter((name) => name !== "$schema");
  const schemas = new Map<string, Source>();

  const schemaOf = (group: string): Source => {
    const own = groups[group].schema;
    if (own === undefined) return fallback ?? missingSchema(document, group);
    if (!schemas.has(own))
      schemas.set(own, readOwnSchema(schemaRelativeTo(source.file, own), document, group));
    return schemas.get(own) as Source;
  };

  return names.flatMap((group) =>
    groups[group].queries.map((query, index): Fixture => {
      const { line } = document.positionOf([group, "queries", index]);
      const description = query.description ?? undefined;
      const head = { id: `${group}[${index}]`, description, file: source.file, line, group, index };
      if (groups[group].ignored || query.ignored) {
        return { ...head, kind: "settled", verdict: "skipped", reason: "the case is marked as ignored" };
      }
      return {
        ...head,
        kind: "fixture",
        schema: schemaOf(group),
        dialect: groups[group].dialect,
        sql: query.sql,
        output: [query.output ?? []].flat().join("") || undefined,
        expectedException: query.expectedException ?? undefined,
      };
    }),
  );
}

function missingSchema(document: JsonDocument, group: string): never {
  const remedy = 'Pass --schema FILE, or give the group a "schema"';
  throw new InputError(`the group ${group} has no schema`, document.positionOf([group]), remedy);
}

function readOwnSchema(path: string, document: JsonDocument, group: string): Source {
  try {
    return readSchema(path);
  } catch (error) {
    if (!(error instanceof InputError) || error.position.line !== undefined) throw error;
    const remedy = "The path is relative to the fixture file";
    throw new InputError(
      `the schema ${path}: ${error.message}`,
      document.positionOf([group, "schema"]),
      remedy,
    );
  }
}

export function builtInFixtureFiles(): string[] {
  return expandFolders([packageFile("spec/fixtures")], [".json"]);
}

export function builtInFixtures(): Case[] {
  return builtInFixtureFiles().flatMap((path) => readFixtures(readFile(path)));
}
