/** The implementations of the library's functions. */
import type { LibraryFunction } from "../../../spec/model/library-functions.js";
import { NESTED } from "./nested.js";
import type { Factory } from "./scalars.js";

export const LIBRARY: Readonly<Record<LibraryFunction, Factory>> = { ...NESTED };
