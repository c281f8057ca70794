import assert from "node:assert/strict";
import fc from "fast-check";
import { regexForm, similarPattern } from "../../spec/model/regex-syntax.js";
import { regexOf } from "../../spec/program/regexes.js";
import { expectPairs } from "./library-pairs.js";

const SCHEMA = `CREATE TABLE t (a INT, b INT, s TEXT, d DATE, ts TIMESTAMP, up TIMESTAMP, tz TIMESTAMPTZ, clock TIME,
  name TEXT COLLATE NOCASE, alias TEXT COLLATE NOCASE)`;

describe("patterns", () => {
  it("are known only if RE2 compiles them", () => {
    const pieces = fc.constantFrom(
      ..."a z 1 - . \\ \\d \\- [ ] [^ [:alpha:] ( (?: ) | * + ? {2} {3,1} ^ $".split(" "),
    );
    const property = fc.property(fc.array(pieces, { maxLength: 7 }), (list) => {
      if (regexForm(list.join(""))) regexOf(list.join(""), "").test("az1");
    });
    fc.assert(property, { seed: 1, numRuns: 4000 });
  });

  it("are unknown where engines differ, or where they would be huge", () => {
    for (const pattern of ["\\bword", "(a)\\1", "(?=a)", "(?i)a", "a**", "[z-a]", "((a{99}){99}){99}", "(a"])
      assert.equal(regexForm(pattern), undefined, pattern);
    assert.equal(similarPattern('a#"b', "#"), undefined);
  });

  it("do not backtrack, and decline a text that would cost too much", () => {
    const regex = regexOf("^(a+)+$", "");
    assert.equal(regex.test(`${"a".repeat(200)}b`), false);
    assert.equal(regex.affords("a".repeat(1e6)), false);
  });
});

describe("text and numbers", () => {
  expectPairs(SCHEMA, "refuted", [
    ["s ~ '^[0-9]{3}-x$'", "s ~ '^[0-9]{3}-y$'"],
    ["s ~ '^a.c'", "s LIKE 'a.c%'"],
    ["s SIMILAR TO 'ab|cd'", "s ~ '^ab|cd$'"],
    ["regexp_replace(s, 'a', '')", "replace(s, 'a', '')"],
    ["split_part(s, '@', 2)", "split_part(s, '@', -1)"],
    ["md5(s)", "md5(lower(s))"],
    ["a >> 1", "a / 2"],
    ["a # b", "a | b"],
    ["try_cast(a AS SMALLINT)", "a"],
    ["try_cast(s AS INT) IS NULL", "s IS NULL"],
    ["name = 'mia'", "name COLLATE \"C\" = 'mia'"],
    ["name = alias", 'name COLLATE "C" = alias'],
  ]);
  expectPairs(SCHEMA, "passed", [
    ["s ~ '^ab'", "s LIKE 'ab%'"],
    ["regexp_replace(s, 'ab', 'x', 'g')", "replace(s, 'ab', 'x')"],
    ["length(md5(s))", "32 + 0 * length(s)"],
    ["~a & b", "b # (a & b)"],
    ["try_cast(CAST(a AS TEXT) AS INT)", "a"],
    ["name = 'mia'", "name IN ('MIA')"],
  ]);
  expectPairs(
    "CREATE TABLE t (p BOOLEAN, q BOOLEAN, r BOOLEAN)",
    "passed",
    [
      ["p OR q XOR r AND p", "p OR (q <> (r AND p))"],
      ["(p OR q) XOR r XOR NOT p", "((p OR q) <> r) <> (NOT p)"],
    ],
    "mysql",
  );
  expectPairs(SCHEMA, "inconclusive", [["count(DISTINCT name)", "count(DISTINCT lower(name))"]]);
});

describe("time", () => {
  expectPairs(SCHEMA, "refuted", [
    ["max(tz AT TIME ZONE 'Europe/Berlin')", "max(tz) AT TIME ZONE 'Europe/Berlin'"],
    ["ts AT TIME ZONE 'America/New_York' AT TIME ZONE 'America/New_York'", "ts"],
    ["clock + INTERVAL '1' HOUR > clock", "clock = clock"],
    ["ts + INTERVAL '1 month 1 day'", "ts + INTERVAL '1' DAY + INTERVAL '1' MONTH"],
    ["ts - up > INTERVAL '1' DAY", "ts - up >= INTERVAL '1' DAY"],
    ["to_char(ts, 'YYYY-MM')", "to_char(ts, 'YYYY-DD')"],
    ["d = DATE 'infinity'", "d >= 'infinity' AND d < DATE 'infinity' + 1"],
  ]);
  expectPairs(SCHEMA, "passed", [
    ["clock + INTERVAL '24' HOUR", "clock"],
    ["ts - up > INTERVAL '30 minutes'", "ts > up + INTERVAL '30 minutes'"],
    ["tz AT TIME ZONE 'UTC'", "CAST(tz AS TIMESTAMP)"],
    ["to_char(ts, 'YYYY-MM')", "to_char(date_trunc('month', ts), 'YYYY-MM')"],
    ["CAST(ts AS DATE) = DATE '-infinity'", "ts = TIMESTAMP '-infinity'"],
    ["d < current_date()", "d < current_date"],
  ]);
});
