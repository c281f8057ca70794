import assert from "node:assert/strict";
import { Connection } from "../../harness/optimizers/connection.js";
import { pinotCommand } from "../../harness/optimizers/pinot-build.js";
import { ANSWERS, COLUMNS, DATA, inOrder, SCHEMA } from "../values/multi-values.js";

// Without a Pinot, values/multi-values.test.ts still holds the model to these answers.
if (process.env.RELCHECK_PINOT_CLASSPATH) {
  describe("multi-value columns, on the LIVE Pinot in RELCHECK_PINOT_CLASSPATH", function () {
    this.timeout(300_000);
    let connection: Connection;
    before(async () => {
      connection = new Connection({ label: "pinot-engine", run: [...(await pinotCommand()), "--execute"] });
      await connection.start();
    });
    after(() => connection.close());

    for (const [sql, rows] of ANSWERS) {
      it(sql, async () => {
        const response = await connection.ask({
          ...{ dialect: "pinot", sql, options: {}, rules: [], skipRules: [], steps: false },
          schema: SCHEMA,
          tables: [{ name: "t", columns: COLUMNS, keys: [], foreignKeys: [] }],
          data: [DATA],
        });
        assert.deepEqual(inOrder(response.rows ?? [response]), inOrder(rows));
      });
    }
  });
}
