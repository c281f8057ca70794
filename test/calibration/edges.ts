/** The values that probes run over. Each is the text of a literal; NULL is added to every set. */

export interface EdgeSet {
  /** The standard spelling. An engine may hold it in a type of its own. */
  readonly type: string;
  readonly values: readonly string[];
  /** How many of the first values are paired with those of other arguments. All, if absent. */
  readonly paired?: number;
}

const set = (type: string, paired: readonly string[], alone: readonly string[] = []): EdgeSet => ({
  type,
  values: [...paired, ...alone],
  ...(alone.length > 0 && { paired: paired.length }),
});
const words = (text: string): string[] => text.trim().split(/\s+/);

export const EDGES = {
  bool: set("BOOLEAN", ["true", "false"]),
  small: set("SMALLINT", words("0 -7 2 32767 -32768")),
  int: set("INTEGER", words("0 -1 2 7 -7 2147483647 -2147483648"), words("1 15 25 -25 1234 32768 16777217")),
  big: set(
    "BIGINT",
    words("0 -1 3 9007199254740993 9223372036854775807 -9223372036854775808"),
    words("2147483648 9007199254740992 -86400001 1710332645678"),
  ),
  dec: set(
    "DECIMAL(10, 2)",
    words("0.00 2.00 2.50 -7.25 0.01 99999999.99"),
    words("0.50 -0.50 1.50 -2.50 3.00 1.25 1.35 -0.04 15.00 -99999999.99"),
  ),
  fine: set(
    "DECIMAL(19, 4)",
    words("0.0000 3.0000 -0.0005 1.2345 999999999999999.9999"),
    words("0.4999 2.0050 9007199254740.9930"),
  ),
  wide: set(
    "DECIMAL(38, 10)",
    words("3.0000000000 -0.0000000001 1234567890123456789012345678.0123456789"),
    words("0.0000000000 9223372036854775807.5000000000"),
  ),
  real: set("REAL", words("0 0.1 -2.5 16777216 3e38"), words("0.5 1.5 7 1234567 1e-10 0.00001 NaN Infinity")),
  double: set(
    "DOUBLE PRECISION",
    words("0 2 0.1 -2.5 9007199254740992 1e308 NaN Infinity"),
    words(`-0 0.5 -0.5 1.5 2.5 1.005 0.49999999999999994 -7 1234.5678 16777217 2147483647.5 1e7 1e15
      123456789012345678 1e19 0.0001 0.00001 1e-300 -Infinity`),
  ),
  text: set(
    "VARCHAR(20)",
    ["", "a", "A", "a ", "ab", "abcab", "é", "a😀b"],
    [" a b ", "\ta\n", "ß", "İ", "ΑΣ", "ǅ", "ﬀ", "a%", "a\\b"],
  ),
  /** Around the place where the order of code points and that of UTF-16 part. */
  ordered: set("VARCHAR(20)", ["", " ", "B", "a", "a\t", "z", "ﬀ", "😀"]),
  char: set("CHAR(4)", ["", "a", "ab", " a", "abcd"]),
  short: set("VARCHAR(20)", ["", "ab", "ababcab", "a😀b"]),
  piece: set("VARCHAR(20)", ["", "a", "ab", "ba", "B"]),
  pattern: set("VARCHAR(20)", [
    "",
    "%",
    "_",
    "a%",
    "A%",
    "%b",
    "a_b",
    "a ",
    "a\\%",
    "a\\",
    "a#%",
    "a.",
    "\\a",
  ]),
  liked: set("VARCHAR(20)", ["", "a", "A", "a ", "ab", "a%", "a😀b", "a\nb", "a\\", "É"]),
  numeral: set(
    "VARCHAR(30)",
    ["0", "7", "2.5", "-7.25", "", "x", "7x"],
    [" 7 ", "+7", "007", "1.5", "-0.5", ".5", "5.", "1e2", "2147483648", "9223372036854775808", "NaN", "1,5"],
  ),
  truth: set("VARCHAR(20)", ["true", "FALSE", " true ", "t", "yes", "off", "1", "0", "2", "", "x"]),
  moment: set(
    "VARCHAR(30)",
    ["2024-02-29", "2024-02-29 10:00:00", "x"],
    [
      ...["2024-2-9", " 2024-02-29 ", "2023-02-29", "2024-02-29T10:00:00", "2024-02-29 10:00", "20240229"],
      ...["2024-02-29 23:59:59.9996", "2024-02-29 10:00:00.123456", "10:00:00", "10:00:00.5", ""],
    ],
  ),
  count: set("INTEGER", words("-9 -2 -1 0 1 2 5 9")),
  date: set(
    "DATE",
    words("2024-02-29 2024-01-31 1969-12-31 1970-01-01"),
    words(`1900-02-28 2000-02-29 2021-01-03 2023-01-01 2024-01-06 2024-03-10 2024-03-13 2024-12-30
      1000-01-01 1582-10-10 9999-12-31`),
  ),
  time: set("TIME(3)", words("00:00:00 10:00:00.5 23:59:59.999")),
  /** Whole seconds, which a TIMESTAMP with no stated precision holds in every engine. */
  stamp: set(
    "TIMESTAMP(0)",
    ["2024-02-29 00:00:00", "2024-02-29 10:00:00", "2024-01-31 23:59:59", "1969-12-31 23:59:59"],
    ["2021-01-03 12:30:45", "2024-12-30 00:00:00", "1000-01-01 00:00:00", "9999-12-31 23:59:59"],
  ),
  milli: set(
    "TIMESTAMP(3)",
    ["2024-02-29 10:00:00", "2024-02-29 10:00:00.5", "1969-12-31 23:59:59.5"],
    ["2024-02-29 23:59:59.999", "2024-03-13 12:30:45.12"],
  ),
  micro: set(
    "TIMESTAMP(6)",
    ["2024-02-29 10:00:00.000001", "2024-02-29 23:59:59.999999"],
    ["1969-12-31 23:59:59.9995", "2024-03-13 12:30:45.123456"],
  ),
} satisfies Record<string, EdgeSet>;

export type EdgeName = keyof typeof EDGES;
export type EdgeSets = Readonly<Record<string, EdgeSet | undefined>>;
