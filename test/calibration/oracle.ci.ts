import { DIALECTS } from "../../spec/model/dialect.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { assertAgreement } from "./agreement.js";

describe("the oracle", () => {
  before(loadSqlParser);

  for (const { name } of Object.values(DIALECTS)) {
    it(`gives the engine's answer to every probe of ${name}`, () => assertAgreement(name, 1)).timeout(
      600_000,
    );
  }
});
