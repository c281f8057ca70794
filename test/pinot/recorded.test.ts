import { exchangeTests, recorded } from "./exchanges.js";

describe("the Pinot adapters, replayed from answers that Pinot gave at commit 210c2951e7", () => {
  exchangeTests(recorded);
});
