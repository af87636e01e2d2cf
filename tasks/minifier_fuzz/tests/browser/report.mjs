// Uses a report page as a reader would, and prints what it showed as JSON.
// Arguments: the page, and a file to save a screenshot in.
import { existsSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [report, screenshot] = process.argv.slice(2);
const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
if (!executablePath) throw new Error("put chromium on PATH, or name a Chromium in CHROMIUM");

const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
const [problems, requests] = [[], []];
page.on("pageerror", (error) => problems.push(error.message));
page.on("request", (request) => requests.push(request.url()));
await page.goto(pathToFileURL(report).href);
if (screenshot) await page.screenshot({ path: screenshot, fullPage: true });

const cards = {};
for (const card of await page.locator("article").all()) {
  await card.getByRole("button").click();
  await card.getByText("Copied").waitFor();
  cards[await card.getAttribute("id")] = {
    input: await card.locator(".input").textContent(),
    output: await card.locator(".output").textContent(),
    actual: await card.locator(".actual").allTextContents(),
    copied: await page.evaluate(() => navigator.clipboard.readText()),
  };
}

const shown = () => page.locator("article:visible").evaluateAll((all) => all.map((card) => card.id));
const filtered = {};
for (const filter of await page.locator("select").all()) {
  for (const value of (await filter.locator("option").allTextContents()).toReversed()) {
    await filter.selectOption({ label: value });
    filtered[value] = await shown();
  }
}

await page.getByLabel("Text").fill("DOCUMENT.title");
filtered.text = await shown();
await page.getByLabel("Text").fill("");
await page.getByLabel("Still live").check();
filtered.live = await shown();

const counts = await page.locator("tbody tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
const [title, curve] = [await page.title(), await page.locator(".curve").getAttribute("d")];
console.log(JSON.stringify({ title, problems, requests, cards, filtered, counts, curve }));
await browser.close();
