/** The library's functions, in SQLite's terms. */
import type { LibraryFunction } from "../spec/model/library-functions.js";
import { NESTED_LOWERINGS } from "./nested.js";
import type { Lowering } from "./scalar-functions.js";

export const LIBRARY_LOWERINGS: Readonly<Record<LibraryFunction, Lowering>> = { ...NESTED_LOWERINGS };
