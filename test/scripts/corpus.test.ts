import assert from "node:assert/strict";
import { raised, shortfalls } from "../../scripts/corpus/floors.js";

describe("the corpus floors", () => {
  const measure = { name: "audit", count: 10, summary: "", findings: ["refuted a"], problems: [] };
  const floor = { count: 10, findings: ["refuted a"] };

  it("hold while the count stands or rises", () => {
    assert.deepEqual([...shortfalls(measure, floor), ...shortfalls({ ...measure, count: 11 }, floor)], []);
  });

  it("fail on a lower count, a problem, a changed finding or a missing floor", () => {
    assert.deepEqual(
      shortfalls({ ...measure, count: 9, findings: ["refuted b"], problems: ["c is error"] }, floor),
      [
        "c is error",
        "the count fell from 10 to 9",
        "new, and not yet examined: refuted b",
        "no longer found: refuted a",
      ],
    );
    assert.deepEqual(shortfalls(measure, undefined), ["it has no recorded floor"]);
  });

  it("are never lowered by recording", () => {
    assert.deepEqual(
      [9, 12].map((count) => raised({ ...measure, count }, floor).count),
      [10, 12],
    );
  });
});
