/** The gist of a message, without the names, numbers and places that differ from query to query. */
export function gistOf(message = ""): string {
  return message
    .split("\n")[0]
    .replace(/^line \d+(, column \d+)?: /, "")
    .replace(/^.*? (?=rejected the query: |does not support this: )/, "the optimizer ")
    .replace(/'[^']*'|"[^"]*"|\b\w+\.\w+\b|\d+/g, "…")
    .slice(0, 100);
}
