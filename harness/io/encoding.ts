/** Bytes to text and back, such that text that was not changed gives the same bytes. */
import { isUtf8 } from "node:buffer";
import { InputError, positionAt } from "../../spec/model/errors.js";

export interface Encoding {
  readonly name: "utf-8" | "utf-16le" | "utf-16be";
  readonly byteOrderMark: boolean;
}

const MARK = "\uFEFF";
const REMEDY = "Save it as UTF-8";

function encodingOf(bytes: Buffer): Encoding["name"] {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  // Without a mark: every format that we read begins with ASCII, whose other byte is zero.
  if (bytes[0] !== 0 && bytes[1] === 0) return "utf-16le";
  return bytes[0] === 0 && bytes[1] > 0 ? "utf-16be" : "utf-8";
}

function decodeAs(name: Encoding["name"], bytes: Buffer): string {
  if (name !== "utf-8") {
    if (bytes.length % 2 !== 0)
      throw new InputError("the file is binary, or UTF-16 that was cut short", {}, REMEDY);
    return (name === "utf-16le" ? bytes : Buffer.from(bytes).swap16()).toString("utf16le");
  }
  const text = bytes.toString("utf8");
  if (isUtf8(bytes)) return text;
  const position = positionAt(text, text.indexOf("\uFFFD"));
  throw new InputError("these bytes are not UTF-8, and their encoding cannot be told", position, REMEDY);
}

export function decode(bytes: Buffer): { text: string; encoding: Encoding } {
  const name = encodingOf(bytes);
  const whole = decodeAs(name, bytes);
  const byteOrderMark = whole.startsWith(MARK);
  const text = byteOrderMark ? whole.slice(1) : whole;
  const nul = text.indexOf("\0");
  if (nul >= 0) {
    throw new InputError("the file is binary or UTF-32: it holds a NUL", positionAt(text, nul), REMEDY);
  }
  return { text, encoding: { name, byteOrderMark } };
}

export function encode(text: string, { name, byteOrderMark }: Encoding): Buffer {
  const whole = byteOrderMark ? MARK + text : text;
  if (name === "utf-8") return Buffer.from(whole, "utf8");
  const bytes = Buffer.from(whole, "utf16le");
  return name === "utf-16le" ? bytes : bytes.swap16();
}

/** Windows and old Mac line ends become `\n`, and a final Ctrl-Z goes. */
export function withPlainLines(text: string): string {
  const lines = text.replace(/\r\n?/g, "\n");
  return lines.endsWith("\x1a") ? lines.slice(0, -1) : lines;
}
