/** Any file that a command reads, standard input included. */
export const MAX_FILE_BYTES = 64 * 2 ** 20;
/** A report nests twice as deep as the plans in it. */
export const MAX_JSON_DEPTH = 1000;
