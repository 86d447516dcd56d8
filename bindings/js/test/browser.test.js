import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { chromium } from "playwright-core";

test("it works in Chromium, with no bundler", async (context) => {
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  context.after(() => browser.close());
  const page = await browser.newPage();
  // Every request is answered from this folder, so none reaches a network.
  await page.route("**", (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill(pathname === "/" ? { contentType: "text/html", body: "" } : { path: `.${pathname}` });
  });
  await page.goto("http://localhost/");
  const script = `Promise.all([import("/smoke.js"), import("/node_modules/guestwire/dist/index.js")])
    .then(([{ smoke }, guestwire]) => smoke(guestwire))`;
  assert.equal(await page.evaluate(script), "works");
});
