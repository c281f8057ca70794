/** Reading and writing users' files, with errors that name the file, the cause and the remedy. */
import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { InputError, located } from "../../spec/model/errors.js";
import { MAX_FILE_BYTES } from "../../spec/model/limits.js";
import { decode, withPlainLines } from "./encoding.js";
import type { Source } from "./source.js";

export const STANDARD_INPUT = "-";
export const STANDARD_INPUT_NAME = "<stdin>";

const CAUSES: Readonly<Record<string, readonly [cause: string, remedy: string]>> = {
  ENOENT: ["there is no such file or folder", "Check the path"],
  EISDIR: ["it is a folder", "Name a file"],
  ENOTDIR: ["a part of its path is not a folder", "Check the path"],
  EEXIST: ["a part of its path is not a folder", "Check the path"],
  EACCES: ["permission is denied", "Check its permissions"],
  EPERM: ["permission is denied", "Check its permissions"],
  EROFS: ["the file system is read-only", "Choose another place"],
  ENOSPC: ["the disk is full", "Free some space"],
};

/** Runs `action`, and words a system error as a fault of this file. */
export function touching<T>(file: string, verb: "read" | "write", action: () => T): T {
  try {
    return located({ file }, action);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    const [cause, remedy] = CAUSES[code] ?? [message];
    throw new InputError(`cannot ${verb} it: ${cause}`, { file }, remedy);
  }
}

/** Refuses a file as soon as this much of it is known to exist. */
export function checkSize(bytes: number, file: string): void {
  if (bytes <= MAX_FILE_BYTES) return;
  const limit = `${MAX_FILE_BYTES / 2 ** 20} MiB`;
  throw new InputError(`the file is larger than the limit of ${limit}`, { file }, "Split it into several");
}

/** Reads in pieces, since a pipe or a device does not tell its size. */
export function readBytes(file: string): Buffer {
  return touching(file, "read", () => {
    const descriptor = fs.openSync(file, "r");
    try {
      checkSize(fs.fstatSync(descriptor).size, file);
      const pieces: Buffer[] = [];
      const piece = Buffer.allocUnsafe(1 << 16);
      for (let total = 0, count; (count = fs.readSync(descriptor, piece)) > 0;) {
        checkSize((total += count), file);
        pieces.push(Buffer.from(piece.subarray(0, count)));
      }
      return Buffer.concat(pieces);
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

export type FileSource = Source & { readonly file: string };

/** Reads a file's text, whatever its encoding and line ends. */
export type ReadFile = (path: string) => FileSource;

function sourceOf(file: string, bytes: Buffer): FileSource {
  return { file, text: withPlainLines(located({ file }, () => decode(bytes)).text) };
}

export function readFile(path: string): FileSource {
  return sourceOf(path, readBytes(path));
}

/** A reader for which `-` means these bytes. */
export function readerWithInput(input: Buffer): ReadFile {
  let used = false;
  return (path) => {
    if (path !== STANDARD_INPUT) return readFile(path);
    if (used) throw new InputError("standard input (-) is named twice", {}, "Put one of the two in a file");
    used = true;
    return sourceOf(STANDARD_INPUT_NAME, input);
  };
}

/** Throws what `writeAtomically` would for a bad path, and creates nothing. */
export function checkWritable(file: string): void {
  touching(file, "write", () => {
    let nearest = file;
    while (!fs.existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
    const isFolder = fs.statSync(nearest).isDirectory();
    if (isFolder === (nearest === file)) {
      const [cause, remedy] = CAUSES[isFolder ? "EISDIR" : "ENOTDIR"];
      throw new InputError(`cannot write it: ${cause}`, { file }, remedy);
    }
    fs.accessSync(nearest, fs.constants.W_OK);
  });
}

/** Node's own recursive mkdir never returns where a parent exists but takes no entry, as a deleted one does. */
function makeFolder(folder: string): void {
  if (fs.existsSync(folder) || folder === dirname(folder)) return;
  makeFolder(dirname(folder));
  try {
    fs.mkdirSync(folder);
  } catch (error) {
    // Another shard may have made it meanwhile.
    if (!fs.existsSync(folder)) throw error;
  }
}

/** False if the draft cannot pass for the old file: only root may give a file away, and a rename parts hard links. */
function takesPlaceOf(draft: string, old: fs.Stats): boolean {
  if (old.nlink > 1) return false;
  const { uid, gid } = fs.statSync(draft);
  try {
    if (uid !== old.uid || gid !== old.gid) fs.chownSync(draft, old.uid, old.gid);
  } catch {
    return false;
  }
  // After the owner, whose change clears the set-id bits.
  fs.chmodSync(draft, old.mode);
  return true;
}

/** Writes over a file's own bytes, and puts the old ones back if that fails. */
function overwrite(file: string, data: string | Buffer): void {
  const write = (bytes: Buffer): void => {
    fs.writeFileSync(file, bytes, { flag: "r+", flush: true });
    fs.truncateSync(file, bytes.length);
  };
  const old = fs.readFileSync(file);
  try {
    write(Buffer.from(data));
  } catch (error) {
    write(old);
    throw error;
  }
}

/**
 * Afterwards the file holds either all of its old bytes or all of the new. Its links, owner and mode stay.
 * Where only writing in place keeps them, a whole draft lies beside the file meanwhile, in case of a crash.
 */
export function writeAtomically(file: string, data: string | Buffer): void {
  touching(file, "write", () => {
    const old = fs.statSync(file, { throwIfNoEntry: false });
    // A device or a pipe cannot be replaced, and a folder gives its own error.
    if (old && !old.isFile()) return fs.writeFileSync(file, data);
    const target = old ? fs.realpathSync(file) : file;
    if (old) fs.accessSync(target, fs.constants.W_OK);
    else makeFolder(dirname(target));
    const draft = join(dirname(target), `.${basename(target).slice(0, 40)}.${process.pid}.tmp`);
    try {
      fs.writeFileSync(draft, data, { flush: old !== undefined, mode: old?.mode });
      if (!old || takesPlaceOf(draft, old)) fs.renameSync(draft, target);
      else overwrite(target, data);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  });
}

/** Replaces each folder with the files in it that have one of these extensions, in name order, each file once. */
export function expandFolders(paths: readonly string[], extensions: readonly string[]): string[] {
  const files = paths.flatMap((path) =>
    touching(path, "read", () => {
      if (!fs.statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
      const names = fs.readdirSync(path).sort();
      const wanted = names.filter((name) => extensions.some((end) => name.toLowerCase().endsWith(end)));
      if (wanted.length === 0) throw new InputError(`the folder holds no ${extensions.join(" or ")} file`);
      return wanted.map((name) => join(path, name));
    }),
  );
  return [...new Map(files.map((file) => [resolve(file), file])).values()];
}

/** A path that `file` holds. Either kind of slash separates, since such files move between systems. */
export function relativeTo(file: string, path: string): string {
  return isAbsolute(path) ? path : join(dirname(file), ...path.split("\\"));
}
