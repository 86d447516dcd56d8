// Opens the pages of `convert --to html` in Chromium. Usage: page.js GUESTWIRE FIXTURES SCREENSHOTS

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import console from "node:console";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { argv } from "node:process";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const [guestwire, fixtures, out] = argv.slice(2);
mkdirSync(out, { recursive: true });
const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });

/** @param {string} path */
const fixture = (path) => readFileSync(join(fixtures, path));

/** @param {Uint8Array | string} log @param {string[]} flags */
function convert(log, ...flags) {
  const options = { input: log, maxBuffer: 1 << 28 };
  return execFileSync(guestwire, ["convert", "--to=html", ...flags], options).toString();
}

/**
 * Opens a page from a file. `problems` gets each request and each error of its own.
 * @param {string} name @param {string} html
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
async function open(name, html, options) {
  const file = resolve(out, `${name}.html`);
  writeFileSync(file, html);
  const page = await browser.newPage({ viewport: { width: 1000, height: 760 }, offline: true, ...options });
  const url = pathToFileURL(file).href;
  /** @type {string[]} */
  const problems = [];
  page.on("request", (request) => request.url() === url || problems.push(request.url()));
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  await page.goto(url);
  await page.screenshot({ path: join(out, `${name}.png`) });
  return { page, problems };
}

/** @param {Page} page */
const rows = (page) => page.locator(".transcript > li:visible").count();

const failing = convert(fixture("logs/pi-error-at-tail.jsonl"));

await test("calls are folded, and a failure is open at its end", async () => {
  const { page, problems } = await open("failures", failing);
  assert.equal(await page.locator("details[open]").count(), 3);
  assert.equal(await page.locator(".timeline .tools a").count(), 7);
  const shownAt = await page.locator(".failure .result").first().evaluate((result) => {
    return [result.getBoundingClientRect().bottom, result.children[0].getBoundingClientRect().bottom];
  });
  assert(Math.abs(shownAt[0] - shownAt[1]) < 2);
  assert.deepEqual(problems, []);
});

await test("a failed run has its cause at the top", async () => {
  const html = convert(fixture("recordings/claude/structured-fail-2.1.358.jsonl"));
  const { page } = await open("failed-run", html);
  assert.match(await page.locator("header").innerText(), /Failed[^]*Cause[^]*Time[^]*Cost[^]*Tokens/);
});

await test("the filter and the theme work by keyboard", async () => {
  const { page } = await open("keyboard", failing);
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const [all, light] = [await rows(page), await background()];
  await page.keyboard.type("/assertionerror");
  assert.equal(await rows(page), 1);
  await page.locator("#filter").clear();
  assert.equal(await rows(page), all);
  for (const key of ["Tab", "Space", "Tab", "Enter"]) await page.keyboard.press(key);
  assert.equal(await rows(page), 3);
  assert.notEqual(await background(), light);
});

await test("the timeline goes to a call, by click and by keyboard", async () => {
  const html = convert(fixture("recordings/claude/subagent-2.1.358.jsonl"));
  const { page, problems } = await open("sub-agent", html, { colorScheme: "dark" });
  assert.deepEqual(await page.locator(".timeline svg:has(a)").count(), 3);
  const target = () => page.locator("li:target details[open] summary").innerText();
  await page.locator(".tools a").first().click();
  assert.match(await target(), /Agent/);
  await page.locator(".tools a").first().focus();
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  assert.match(await target(), /notes\.txt/);
  assert.deepEqual(problems, []);
});

await test("nothing is wider than a phone", async () => {
  const html = convert(fixture("recordings/pi/rpc-retry-1.10.0.jsonl"));
  for (const [name, it] of [["phone", failing], ["phone-runs", html]]) {
    const { page } = await open(name, it, { viewport: { width: 360, height: 740 } });
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  }
});

await test("a guest's markup does nothing, and the policy stops what gets past the escaping", async () => {
  const markup = '<img src="pixel.png"><script>document.title = "pwned"</script>';
  const text = `${markup}\n\n![a](pixel.png) [b](javascript:document.title='pwned')`;
  const records = [
    { type: "message", data: { role: "assistant", text } },
    { type: "tool.result", data: { callId: "c", toolName: text, content: text, isError: true } },
    { type: "error", data: { message: text } },
  ];
  const html = convert(records.map((it) => JSON.stringify(it)).join("\n"), "--format=agentctl");
  const { page, problems } = await open("hostile", html);
  assert.equal(await page.locator("img, main script, a:not([href^='#'])").count(), 0);
  assert.deepEqual(problems, []);

  const planted = await open("planted", html.replace("<main>", `<main>${markup}`));
  assert.notEqual(await planted.page.title(), "pwned");
  assert.equal(planted.problems.filter((it) => it.includes("Content Security Policy")).length, 2);
});

await test("the long runs open whole", async () => {
  const files = readdirSync(join(fixtures, "bench"), { recursive: true, encoding: "utf8" });
  for (const name of files.filter((file) => file.endsWith(".gz"))) {
    const { page, problems } = await open(name.replace("/", "-"), convert(fixture(`bench/${name}`)));
    assert((await rows(page)) > 10 && (await page.locator(".gap").count()) === 0, name);
    assert.deepEqual(problems, []);
    const loaded = await page.evaluate("Math.round(performance.getEntriesByType('navigation')[0].duration)");
    console.log(`${name} opens in ${loaded} ms`);
  }
});

await browser.close();
