// Opens the pages of `convert --to html` in Chromium and Firefox. Usage: page.js GUESTWIRE FIXTURES SCREENSHOTS

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import console from "node:console";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { argv } from "node:process";
import { afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium, firefox } from "playwright-core";

import { LONG_PATH, SHORES, details, manyCalls, parallelAgents } from "./page-logs.js";

/** @typedef {import("playwright-core").Page} Page */

const [guestwire, fixtures, out] = argv.slice(2);
mkdirSync(out, { recursive: true });
/** @param {string} program */
const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();
const browsers = {
  Chromium: await chromium.launch({ executablePath: which("chromium") }),
  // This channel drives a Firefox that Playwright has not patched, over WebDriver BiDi.
  Firefox: await firefox.launch({ channel: "moz-firefox", executablePath: which("firefox-esr") }),
};
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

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
async function open(name, html, options, browser = browsers.Chromium) {
  const file = resolve(out, `${name}.html`);
  writeFileSync(file, html);
  const page = await browser.newPage({ viewport: { width: 1000, height: 760 }, offline: browser === browsers.Chromium, ...options });
  const url = pathToFileURL(file).href;
  /** @type {string[]} */
  const problems = [];
  page.on("request", (request) => request.url() === url || problems.push(request.url()));
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  await page.goto(url);
  // In Firefox a screenshot adds a style, which the page's policy refuses.
  if (browser === browsers.Chromium) await page.screenshot({ path: join(out, `${name}.png`) });
  return { page, problems };
}

/** @param {Page} page */
const rows = (page) => page.locator(".transcript > li:visible").count();

/** @param {Page} page @param {string} selector */
const texts = (page, selector) => page.locator(selector).allInnerTexts();

/** @param {Page} page @param {string} selector Its distance from the top of the window. */
const topOf = (page, selector) => page.locator(selector).evaluate((it) => Math.round(it.getBoundingClientRect().top));

/** @param {Page} page @param {string} label */
const fact = (page, label) => page.locator(`dl div:has(dt:text-is("${label}")) dd`).first().innerText();

/** @param {Page} page @param {(y: number) => boolean} isRight Waits up to five seconds for it. */
async function scrollsTo(page, isRight) {
  const y = async () => Number(await page.evaluate("scrollY"));
  for (let tries = 0; tries < 50 && !isRight(await y()); tries++) await page.waitForTimeout(100);
  assert(isRight(await y()), `the page stands at ${await y()}`);
}

/** @param {Page} page @param {string} lane How many calls its bars stand for. */
async function callsInLane(page, lane) {
  const labels = await page.locator(`.${lane} a`).allTextContents();
  return labels.reduce((sum, label) => sum + Number(/: (\d+) \w+ calls/.exec(label)?.[1] ?? 1), 0);
}

const failing = convert(fixture("logs/pi-error-at-tail.jsonl"));
const long = convert(manyCalls(120, { slow: 30, costly: 70, failing: [5, 20, 40, 60, 80, 100, 118, 119] }));

afterEach(() => Promise.all(Object.values(browsers).flatMap((it) => it.contexts().map((context) => context.close()))));

await test("calls are folded, and a failure is open at its end", async () => {
  const { page, problems } = await open("failures", failing);
  assert.equal(await page.locator("details[open]").count(), 3);
  assert.equal(await callsInLane(page, "tools"), 7);
  const shownAt = await page.locator(".failure .result").first().evaluate((result) => {
    return [result.getBoundingClientRect().bottom, result.children[0].getBoundingClientRect().bottom];
  });
  assert(Math.abs(shownAt[0] - shownAt[1]) < 2);
  assert.deepEqual(problems, []);
});

await test("a failed run has its verdict and its figures at the top", async () => {
  const html = convert(fixture("recordings/claude/structured-fail-2.1.358.jsonl"));
  const { page } = await open("failed-run", html);
  assert.match(await page.locator("header").innerText(), /Run failed[^]*Time[^]*Cost[^]*Tokens/);
});

await test("the filter and the theme work by keyboard", async () => {
  const { page } = await open("keyboard", failing);
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const [all, light] = [await rows(page), await background()];
  await page.keyboard.type("/assertionerror");
  assert.equal(await rows(page), 1);
  await page.locator("#filter").clear();
  assert.equal(await rows(page), all);
  for (const key of ["Tab", "Space", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  assert.equal(await rows(page), 3);
  assert.notEqual(await background(), light);
});

await test("the timeline goes to a call, by click and by keyboard", async () => {
  const html = convert(fixture("recordings/claude/subagent-2.1.358.jsonl"));
  const { page, problems } = await open("sub-agent", html, { colorScheme: "dark" });
  assert.deepEqual(await page.locator(".timeline svg:has(a)").count(), 3);
  const target = () => page.locator("li:target > details[open] summary").innerText();
  await page.locator(".tools a").first().click();
  assert.match(await target(), /Agent/);
  await page.locator(".tools a").first().focus();
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  assert.match(await target(), /notes\.txt/);
  assert.deepEqual(problems, []);
});

await test("nothing is wider than a phone", async () => {
  const html = convert(fixture("recordings/pi/rpc-retry-1.10.0.jsonl"));
  for (const [name, it] of [["phone", failing], ["phone-runs", html], ["phone-details", convert(details)]]) {
    const { page } = await open(name, it, PHONE);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  }
});

await test("on a phone a whole path can be read, and a table scrolls", async () => {
  const { page } = await open("phone-details", convert(details), PHONE);
  await page.locator(".call summary").first().tap();
  const path = page.locator(".call[open] summary code").first();
  assert.equal(await path.innerText(), LONG_PATH);
  assert(await path.evaluate((it) => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight));
  assert(await page.locator("table").evaluate((it) => it.scrollWidth > it.clientWidth));
  const lines = await page.locator("td").first().evaluate((cell) => {
    const range = cell.ownerDocument.createRange();
    range.selectNodeContents(cell);
    return range.getClientRects().length;
  });
  assert.equal(lines, 1);
});

await test("edits, colours, arguments and figures read as a person would write them", async () => {
  const { page } = await open("details", convert(details));
  const lines = (/** @type {string} */ selector) => page.locator(selector).allTextContents();
  assert.deepEqual(await lines(".removed, .added"), ["-a\n", "+A\n", "-z\n", "+Z\n"]);
  assert.deepEqual(await lines(".failure .result"), ["FAILED test_ebb \\u{1b}]0;title\\u{7}"]);
  assert.equal((await lines(".input")).at(-1), JSON.stringify({ bins: [3, 4], unit: "kg" }, null, 2));
  assert.equal(await fact(page, "Cause"), "the log stops early");
  assert.match(await fact(page, "Tokens"), /^≥4,920\s+4,800 in, 120 out$/);
  assert.equal(await page.locator(".masking").innerText(), "1 value was masked as a secret.");
  assert.equal(await fact((await open("long", long)).page, "Cost"), "$1,234.50");
});

await test("each parallel sub-agent has its own group under the call that started it", async () => {
  const { page } = await open("parallel-agents", convert(parallelAgents));
  for (const [index, shore] of SHORES.entries()) {
    const call = `.transcript > li:has(> .call:has-text("Survey the ${shore} shore"))`;
    assert.match(await page.locator(`${call} .section`).innerText(), new RegExp(`^agent scout \\(${"ABC"[index]}\\)`));
    assert.deepEqual(await texts(page, `${call} .group .call code`), [`${shore}-2.txt`, `${shore}-4.txt`]);
  }
  assert.equal(new Set(await page.locator(".agents a").allTextContents()).size, 3);
});

await test("a workflow's agents, their output and its result can be told apart", async () => {
  const recording = "recordings/compose/wf-parallel";
  const html = convert(fixture(`${recording}.stdout`), "--stderr", join(fixtures, `${recording}.stderr`));
  const { page } = await open("workflow", html);
  assert.equal(new Set(await texts(page, ".section:has-text('Read agent 1')")).size, 3);
  assert.deepEqual(await texts(page, ".transcript > li > .group > li > .output small"), ["Output while agents A, C ran"]);
  const outputOf = (/** @type {string} */ agent) => texts(page, `li:has(> .section:has-text("(${agent})")) .output pre`);
  assert.deepEqual([await outputOf("A"), await outputOf("D")], [["North reads 4.2 m\n"], ["4 m\n"]]);
  assert.match(await page.locator(".returned").innerText(), /^Result\s+[[{]\n {2}/);
});

await test("tokens are drawn when their replies ended, on an axis as long as the run", async () => {
  for (const name of ["subagent-background", "tools-partial"]) {
    const { page } = await open(name, convert(fixture(`recordings/claude/${name}-2.1.358.jsonl`)));
    const run = page.locator(".run").first();
    const [time] = (await run.locator("dl div:has-text('Time') dd").innerText()).split("\n");
    assert.equal(await run.locator(".ticks span").last().innerText(), time);
    const points = (await run.locator(".spending polygon").getAttribute("points")) ?? "";
    const steps = new Set(points.split(" ").slice(1, -2).map((point) => parseFloat(point)));
    assert(steps.size >= 3 && !steps.has(0), points);
  }
});

await test("past the limits, busy time stays busy and the slowest call stays", async () => {
  const html = convert(manyCalls(6000, { slow: 3000, costly: 3100, failing: [3200] }));
  const { page } = await open("past-limits", html);
  assert((await page.locator(".gap").count()) > 0);
  for (const lane of ["model", "tools"]) {
    const widths = await page.locator(`.${lane} rect`).evaluateAll((bars) => bars.map((bar) => bar.getAttribute("width")));
    assert(widths.reduce((sum, width) => sum + parseFloat(width ?? ""), 0) > 90, lane);
    assert.equal(await callsInLane(page, lane), 6000);
  }
  assert.equal(await page.locator(".tools a", { hasText: "--station 3000, 1 min 30 s" }).count(), 1);
  await page.locator(".rankings a").first().click();
  assert.match(await page.locator("li:target summary").innerText(), /--station 3000/);
});

await test("each failed call stands under the verdict, and a key goes from one to the next", async () => {
  const { page } = await open("long", long);
  const stations = [5, 20, 40, 60, 80, 100, 118, 119];
  assert.deepEqual(await page.locator("header samp").allTextContents(), stations.map((it) => `station ${it} is offline`));
  for (const [index, station] of [...stations, 5].entries()) {
    await (index % 2 === 0 ? page.keyboard.press("n") : page.locator("#next").click());
    assert.equal(await page.locator("li:target summary code").innerText(), `$ gauge --station ${station}`);
  }
});

await test("a session has its totals, and its runs are listed by their prompts", async () => {
  const log = fixture("recordings/claude/bare-stdin-multi-2.1.358.session.jsonl");
  const { page } = await open("session", convert(log));
  const tokens = (await texts(page, "dl div:has(dt:text-is('Tokens')) dd")).map((it) => parseInt(it.replaceAll(",", "")));
  assert(tokens.length > 2 && tokens[0] === tokens.slice(1).reduce((sum, count) => sum + count));
  assert.match(await page.locator(".session dl").innerText(), /Time/);
  assert.deepEqual(await texts(page, "nav a"), await texts(page, ".transcript > li:first-child .prompt"));
});

await test("the slowest calls, the costliest replies and each reply's tokens are shown", async () => {
  const { page } = await open("long", long);
  const firsts = await page.locator(".rankings li:first-child").allTextContents();
  assert.deepEqual(firsts, ["1 min 30 s Bash $ gauge --station 30", "987,684 tokens Bash $ gauge --station 70"]);
  // These are all replies but the costly one.
  assert.equal(await page.locator(".model-call", { hasText: "1,200 in, 30 out" }).count(), 119);
});

await test("every bar can be hit and names itself, by mouse, keyboard and touch", async () => {
  for (const [name, html] of [["long", long], ["parallel-agents", convert(parallelAgents)]]) {
    const { page } = await open(`phone-${name}`, html, PHONE);
    await page.locator(".timeline").scrollIntoViewIfNeeded();
    const bars = page.locator(".timeline svg a");
    const covered = await bars.evaluateAll((all) => all.filter((bar) => {
      const { x, y, width, height } = bar.getBoundingClientRect();
      return width < 3 || bar.ownerDocument.elementFromPoint(x + width / 2, y + height / 2)?.closest("a") !== bar;
    }).length);
    assert.equal(covered, 0);
    const [labels, caption] = [await bars.allTextContents(), () => page.locator(".caption a").textContent()];
    await bars.first().focus();
    for (const label of labels) {
      assert.equal(await caption(), label);
      await page.keyboard.press("ArrowRight");
    }
    await bars.nth(2).hover();
    assert.equal(await caption(), labels[2]);
    await page.mouse.move(0, 0);
    await bars.nth(1).tap();
    assert.deepEqual([await caption(), await page.locator(":target").count()], [labels[1], 0]);
    await bars.nth(1).tap();
    await page.locator("li:target").waitFor();
  }
});

for (const [name, browser] of Object.entries(browsers)) {
  await test(`Back returns to where one was, in ${name}`, async () => {
    const { page } = await open("long", long, {}, browser);
    await page.evaluate("scrollTo(0, 150)");
    await page.locator(".tools a").last().hover();
    const before = Number(await page.evaluate("scrollY"));
    await page.mouse.down();
    await page.mouse.up();
    await scrollsTo(page, (y) => y > 2000);
    await page.evaluate("history.back()");
    await scrollsTo(page, (y) => y > 0 && Math.abs(y - before) <= 1);
  });

  await test(`the filter opens what it finds, marks the words and keeps one's place, in ${name}`, async () => {
    const { page, problems } = await open(`long-${name}`, long, {}, browser);
    const [all, row] = [await rows(page), (/** @type {number} */ station) => `li:has(code:text-is("$ gauge --station ${station}"))`];
    await page.locator(row(50)).evaluate((it) => it.scrollIntoView());
    const before = await topOf(page, row(50));
    await page.keyboard.type("/BUOY-77- gauge");
    assert.equal(await rows(page), 1);
    assert.deepEqual(await texts(page, "details[open] mark"), ["gauge", "buoy-77-"]);
    const isInSight = await page.locator(".result mark").evaluate((mark) => {
      const { x, y } = mark.getBoundingClientRect();
      return mark.ownerDocument.elementFromPoint(x + 2, y + 2) === mark;
    });
    assert(isInSight);
    await page.locator("#filter").clear();
    assert.deepEqual([await rows(page), await page.locator("mark").count()], [all, 0]);
    assert(Math.abs((await topOf(page, row(50))) - before) <= 1);

    // A reader who has gone on to a hit stays there.
    await page.locator("#filter").fill("buoy-9");
    await page.locator(row(95)).evaluate((it) => it.scrollIntoView());
    const atHit = await topOf(page, row(95));
    await page.locator("#filter").clear();
    assert(Math.abs((await topOf(page, row(95))) - atHit) <= 1);
    assert.deepEqual(problems, []);
  });
}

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

for (const browser of Object.values(browsers)) await browser.close();
