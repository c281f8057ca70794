/** JSON in pieces, with a line for each member down to `depth` and deeper values on one line. */
export function* jsonPieces(value: unknown, depth: number, indent = ""): Generator<string> {
  const members =
    depth > 0 && typeof value === "object" && value !== null
      ? Object.entries(value).filter(([, member]) => member !== undefined)
      : [];
  if (members.length === 0) {
    yield JSON.stringify(value);
    return;
  }
  const array = Array.isArray(value);
  let before = array ? "[" : "{";
  for (const [key, member] of members) {
    yield `${before}\n${indent}  ${array ? "" : `${JSON.stringify(key)}: `}`;
    yield* jsonPieces(member, depth - 1, `${indent}  `);
    before = ",";
  }
  yield `\n${indent}${array ? "]" : "}"}`;
}

export function jsonText(value: unknown, depth: number): string {
  return `${[...jsonPieces(value, depth)].join("")}\n`;
}
