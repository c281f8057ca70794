import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { Ajv } from "ajv";
import fc from "fast-check";
import { packageFile } from "../../harness/io/package-root.js";
import { Progress } from "../../harness/app/cli/progress.js";
import { wantsColour } from "../../harness/app/cli/publish.js";
import { decode, encode, type Encoding } from "../../harness/io/encoding.js";
import { expandFolders, readFile, writeAtomically } from "../../harness/io/files.js";
import { jsonText } from "../../harness/io/json-text.js";
import { shellCommand } from "../../harness/io/shell.js";
import { MAX_FILE_BYTES } from "../../spec/model/limits.js";
import { inScratchFolder, read, write } from "./support.js";

describe("files", () => {
  inScratchFolder();

  for (const name of ["utf-8", "utf-16le", "utf-16be"] as const) {
    for (const byteOrderMark of [false, true]) {
      it(`reads ${name} ${byteOrderMark ? "with" : "without"} a byte order mark, and can write it back`, () => {
        const encoding: Encoding = { name, byteOrderMark };
        const bytes = encode("SELECT 'é😀'\r\nFROM t\r", encoding);
        assert.equal(readFile(write("a b.sql", bytes)).text, "SELECT 'é😀'\nFROM t\n");
        assert.deepEqual(decode(bytes).encoding, encoding);
      });
    }
  }

  it("refuses bytes whose encoding cannot be told, at their line", () => {
    write("latin.sql", Buffer.from("SELECT\n'caf\xe9'", "latin1"));
    assert.throws(() => readFile("latin.sql"), {
      position: { file: "latin.sql", line: 2, column: 5 },
      message: /not UTF-8/,
    });
    assert.throws(() => readFile(write("zip", Buffer.from([80, 75, 3, 4, 0, 0]))), /binary/);
    assert.throws(() => readFile(write("cut", Buffer.from([0xff, 0xfe, 65]))), /cut short/);
  });

  it("refuses a file past the size limit", () => {
    fs.truncateSync(write("big.sql", ""), MAX_FILE_BYTES + 1);
    assert.throws(() => readFile("big.sql"), /larger than the limit of 64 MiB/);
  });

  it("replaces a file through its link, keeps its mode and leaves no draft", () => {
    fs.chmodSync(write("real.json", "old"), 0o640);
    fs.symlinkSync("real.json", "link.json");
    writeAtomically("link.json", "new");
    assert.equal(read("real.json"), "new");
    assert.ok(fs.lstatSync("link.json").isSymbolicLink());
    assert.equal(fs.statSync("real.json").mode & 0o777, 0o640);
    assert.deepEqual(fs.readdirSync(".").sort(), ["link.json", "real.json"]);
  });

  it("keeps a file's owner", function () {
    if (process.getuid?.() !== 0) this.skip();
    fs.chownSync(write("theirs.json", "old"), 1234, 5678);
    fs.chmodSync("theirs.json", 0o2775);
    writeAtomically("theirs.json", "new");
    const { uid, gid, mode } = fs.statSync("theirs.json");
    assert.deepEqual([read("theirs.json"), uid, gid, mode & 0o7777], ["new", 1234, 5678, 0o2775]);
  });

  it("keeps a file's hard links", () => {
    fs.linkSync(write("one.json", "old and longer"), "two.json");
    writeAtomically("one.json", "new");
    assert.deepEqual([read("two.json"), fs.readdirSync(".").length], ["new", 2]);
  });

  it("says why it cannot write", () => {
    assert.throws(
      () => writeAtomically(`${write("file", "")}/below`, "x"),
      /cannot write it: .* not a folder/,
    );
    assert.throws(() => writeAtomically(".", "x"), /it is a folder/);
  });

  it("gives up on a folder that cannot be made", () => {
    fs.mkdirSync("gone");
    process.chdir("gone");
    fs.rmdirSync(process.cwd());
    assert.throws(() => writeAtomically("./out/deep/file", "x"), /cannot write it: there is no such/);
  });

  it("expands a folder to its files in name order", () => {
    for (const name of ["b.json", "a.JSON", "c.sql"]) write(`dir/${name}`, "");
    assert.deepEqual(expandFolders(["dir", "x", "x", "dir/b.json"], [".json"]), [
      "dir/a.JSON",
      "dir/b.json",
      "x",
    ]);
    assert.throws(() => expandFolders(["dir"], [".xml"]), /holds no .xml file/);
  });
});

describe("text for other programs", () => {
  it("quotes a command so that a shell reads back its words", () => {
    const words = ["plain", "a b", "it's", "$(echo x)", "`x`", "*", "~", "a\nb", "", "\\", "A=1", '"'];
    const output = execFileSync("/bin/sh", ["-c", shellCommand(["printf", "%s|", ...words])], {
      encoding: "utf8",
    });
    assert.equal(output, words.map((word) => `${word}|`).join(""));
  });

  it("prints JSON that reads back the same", () => {
    const same = (value: unknown, depth: number) =>
      assert.equal(JSON.stringify(JSON.parse(jsonText(value, depth))), JSON.stringify(value));
    fc.assert(fc.property(fc.jsonValue(), fc.nat(3), same), { seed: 1 });
    assert.equal(
      jsonText({ a: [1, { b: 2 }], c: undefined }, 2),
      '{\n  "a": [\n    1,\n    {"b":2}\n  ]\n}\n',
    );
  });

  it("ships schemas that are valid JSON Schema", () => {
    const ajv = new Ajv();
    for (const name of ["fixture", "pair", "baseline", "config", "report", "witness"]) {
      assert.ok(ajv.validateSchema(JSON.parse(read(packageFile(`spec/schemas/${name}.json`)))), name);
    }
  });
});

describe("the terminal", () => {
  it("has colour unless the environment forbids it", () => {
    const colour = (isTTY: boolean, env: Record<string, string>) =>
      wantsColour({ env, stdout: { isTTY, write() {} } });
    assert.equal(colour(true, {}), true);
    assert.equal(colour(true, { NO_COLOR: "" }), true);
    assert.equal(colour(true, { NO_COLOR: "1", FORCE_COLOR: "1" }), false);
    assert.equal(colour(true, { TERM: "dumb" }), false);
    assert.equal(colour(true, { FORCE_COLOR: "0" }), false);
    assert.equal(colour(false, {}), false);
    assert.equal(colour(false, { FORCE_COLOR: "1" }), true);
  });

  function progressAt(times: number[], terminal: boolean): string[] {
    const written: string[] = [];
    let now = 0;
    const progress = new Progress({ write: (text) => written.push(text), columns: 21 }, terminal, () => now);
    times.forEach((time, i) => ((now = time), progress.show(i + 1, times.length, "a\x1b\ncase")));
    progress.clear();
    return written;
  }

  it("shows progress only on a long run, on one line, and clears it", () => {
    assert.deepEqual(progressAt([10, 500], true), []);
    assert.deepEqual(progressAt([10, 1500, 1510], true), ["\r\x1b[Krelcheck: 2/3 a\uFFFD cas", "\r\x1b[K"]);
  });

  it("logs progress now and then where there is no terminal", () => {
    assert.deepEqual(progressAt([2000, 16_000, 17_000], false), ["relcheck: 2/3 a\uFFFD case\n"]);
  });
});
