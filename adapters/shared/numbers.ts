/** A double gives back any decimal of up to this many digits. */
const SAFE_DIGITS = 15;

/** An engine's exact number as JSON: a number if that loses nothing, else its text. */
export function exactNumber(text: string): number | string {
  const parts = /^(-?\d+)(?:\.(\d*?)0*)?$/.exec(text);
  if (!parts) return text;
  const [, whole, fraction] = parts;
  if (!fraction) return Number.isSafeInteger(Number(whole)) ? Number(whole) + 0 : whole;
  const digits = whole.replace(/^-?0*/, "").length + fraction.length;
  return digits <= SAFE_DIGITS ? Number(text) : `${whole}.${fraction}`;
}

/** JSON has no NaN or infinity, so those stay text. */
export function floatNumber(text: string): number | string {
  return Number.isFinite(Number(text)) ? Number(text) : text;
}
