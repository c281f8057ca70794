import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, type Browser, type Page } from "playwright-core";
import { renderHtml } from "../../reports/index.js";
import type { Report } from "../../spec/model/verdict.js";
import { HOSTILE, MISMATCH, PASSED, REFUTED, reportFilledWith, reportOf, UNSUPPORTED } from "./samples.js";

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  assert.ok(found, "Chromium is not on the PATH");
  return found;
}

describe("the HTML report in Chromium", () => {
  const sample = reportOf([PASSED, UNSUPPORTED, REFUTED, MISMATCH]);
  let browser: Browser;
  let folder: string;
  let page: Page;
  let incidents: string[];

  before(async () => {
    folder = mkdtempSync(join(tmpdir(), "relcheck-html-"));
    const args = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];
    browser = await chromium.launch({ executablePath: findChromium(), args });
  });
  after(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });
  afterEach(async () => {
    await page.close();
    assert.deepEqual(incidents, []);
  });

  async function open(report: Report, options = {}) {
    const file = join(folder, "report.html");
    writeFileSync(file, renderHtml(report));
    const url = pathToFileURL(file).href;
    incidents = [];
    page = await browser.newPage(options);
    page.on("request", (request) => request.url() !== url && incidents.push(`fetched ${request.url()}`));
    page.on("console", (message) => incidents.push(message.text()));
    page.on("pageerror", (error) => incidents.push(error.message));
    page.on("dialog", (dialog) => (incidents.push("opened a dialog"), dialog.dismiss()));
    await page.goto(url);
  }
  const shownIds = () => page.locator(".case:visible .id").allTextContents();

  it("lists failures first, and filters by verdict and by text", async () => {
    await open(sample);
    assert.deepEqual(await shownIds(), ["count[1]", "union[0]", "asof[0]", "count[0]"]);
    await page.getByRole("button", { name: "1 passed" }).click();
    await page.getByRole("button", { name: "1 refuted" }).click();
    assert.deepEqual(await shownIds(), ["count[1]", "count[0]"]);
    await page.getByRole("searchbox").fill("dropexchange ORDERS");
    assert.deepEqual(await shownIds(), ["count[1]"]);
    assert.equal(await page.getByRole("status").textContent(), "1 of 4 shown");
  });

  it("draws inputs below their operator and beside each other", async () => {
    await open(reportOf([MISMATCH]));
    const operators = await page.locator(".plan").first().locator(".operator").all();
    const [union, first, second] = await Promise.all(
      operators.map(async (operator) => (await operator.boundingBox())!),
    );
    assert.ok(union.y + union.height < first.y);
    assert.ok(first.y === second.y && first.x + first.width < second.x);
  });

  it("shows the rows that leave each operator, by worker", async () => {
    await open(reportOf([REFUTED]));
    await page.locator(".operator summary").first().click();
    assert.equal(await page.locator(".operator table:visible").count(), 4);
    await page.getByRole("button", { name: "Show all rows" }).click();
    assert.equal(await page.locator(".operator table:visible").count(), 5);
    assert.deepEqual(await page.locator(".diverges td").allTextContents(), [
      "1",
      "worker 0",
      "1",
      "worker 1",
    ]);
  });

  it("copies the replay command", async () => {
    await open(reportOf([REFUTED]), { permissions: ["clipboard-read", "clipboard-write"] });
    await page.getByRole("button", { name: "Copy" }).click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    assert.equal(await page.evaluate("navigator.clipboard.readText()"), "relcheck replay out/count.json");
  });

  for (const colorScheme of ["light", "dark"]) {
    it(`follows the ${colorScheme} scheme, and fits a narrow screen`, async () => {
      await open(sample, { colorScheme, viewport: { width: 400, height: 800 } });
      const red = async (property: string) =>
        Number(/\d+/.exec(await page.evaluate(`getComputedStyle(document.body).${property}`))![0]);
      const contrast = (await red("backgroundColor")) - (await red("color"));
      assert.ok(contrast * (colorScheme === "light" ? 1 : -1) > 150);
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 400);
    });
  }

  it("shows hostile text as text", async () => {
    await open(reportFilledWith(HOSTILE));
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.locator("script").count(), 1);
    assert.ok(
      (await shownIds()).every((id) => id.startsWith('</pre></script><img src=x onerror="alert(1)">')),
    );
  });
});
