/** The signatures of the library's functions. */
import type { LibraryFunction } from "./library-functions.js";
import { NESTED_SIGNATURES } from "./nested-typing.js";
import type { Signature } from "./typing.js";

export const LIBRARY_SIGNATURES: Readonly<Record<LibraryFunction, Signature>> = { ...NESTED_SIGNATURES };
