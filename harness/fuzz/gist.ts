/** The gist of a message, without the names, numbers and places that differ from query to query. */
export function gistOf(message = ""): string {
  return message
    .split("\n")[0]
    .replace(/^line \d+(, column \d+)?: /, "")
    .replace(/'[^']*'|"[^"]*"|\b\w+\.\w+\b|\d+/g, "…")
    .slice(0, 100);
}
