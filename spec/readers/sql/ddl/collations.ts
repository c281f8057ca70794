/** What the name of a collation tells of it. */
import type { Collation } from "../../../model/catalog.js";
import type { Draft } from "./draft.js";

const BY_CODE_POINT =
  /^(c|posix|c\.utf-?8|ucs_basic|pg_c_utf8|pg_unicode_fast|default|binary|.*_(0900|nopad)_bin)$/;
const PADDING = /_bin2?$/;
/** Those that are known to tell all different texts apart. */
const DETERMINISTIC = /^(unicode|[a-z]{2,3}(_[a-z]{2})?([.@][\w-]+)?|.*-x-icu)$/;
/** Those that order unaccented letters and digits as ASCII does. */
const UNTAILORED =
  /^(citext|nocase|rtrim|unicode|(und|en|de|fr|it|nl|pt)([_.-].*)?|.*_(general|unicode|0900|uca1400|default)_.*|latin1_swedish_ci)$/;

/** Of the printable characters of ASCII, these take only a letter's two cases as equal. */
const MYSQL_CASELESS =
  /^(utf8(mb[34])?_(general|unicode(_520)?|0900_a[is])|latin1_swedish|ascii_general)_ci$/;

/** MySQL's default collations all ignore case. */
export function defaultCollationOf(characterSet: string): string {
  return /^binary$/i.test(characterSet) ? "binary" : `${characterSet}_default_ci`;
}

/** Undefined if it compares by code point, as the model does. */
export function collationOf(name: string, subject: string, draft: Draft): Collation | undefined {
  const lower = name.toLowerCase();
  const options = draft.collations.get(lower);
  if (options === undefined && BY_CODE_POINT.test(lower)) return undefined;
  const shown = name.replace(/^(.*)_default_ci$/, "of $1");
  const pads = options === undefined && PADDING.test(lower);
  const reason = `the results differ only on text that the collation ${shown} of ${subject} may compare otherwise`;
  return {
    ...(pads && { pads }),
    folds:
      options === undefined ? !pads && !DETERMINISTIC.test(lower) : /deterministic|\bfrom\b/i.test(options),
    tailored: options !== undefined || lower.includes("-u-") || !UNTAILORED.test(lower),
    ...(draft.dialect.name === "mysql" &&
      MYSQL_CASELESS.test(lower) && {
        beyondCase: {
          assumption: `the collation ${shown} of ${subject} ignores letter case, and otherwise compares by code point`,
          reason,
        },
      }),
    doubt: {
      assumption: `${subject} compares by code point, and not by the collation ${shown}`,
      reason,
    },
  };
}
