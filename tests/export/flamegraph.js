/* Use the pages that flamegraph.sh has made, with the mouse and the keyboard.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

"use strict";

const assert = require("node:assert/strict");
const { Browser } = require("./browser.js");
const searching = require("./searching.js");
const selecting = require("./selecting.js");

const MARKUP = "</script><b>x";

/** @param {Browser} browser */
async function testLiveRun(browser) {
  await browser.open("live.html");
  assert.equal(await browser.text("#title"), "layers");
  assert.match(await browser.text("#facts"), / s of cpu-clock · [\d.]+ s elapsed · \d+ samples · (100|9\d)\.\d% whole stacks/);
  await browser.isWide("parse", 50, 3);
  await browser.isWide("work", 40, 3);
  assert.match(await browser.detailsOf("lookup"), /Object \S+\/liblookup\.so \(library\)/);
  assert.match(await browser.detailsOf("_start"), /Object \S+\/layers \(program\)/);

  await browser.isWide(MARKUP, 10, 3);
  assert.ok((await browser.detailsOf(MARKUP)).startsWith(`${MARKUP} Total`));
  assert.equal(await browser.run(() => document.querySelectorAll("b").length), 0);
  await browser.press("/", ..."<b>");
  assert.match(await browser.text("#matched"), / in 1 function$/);
}

/** @param {Browser} browser */
async function testZoom(browser) {
  await browser.open("known.html");
  assert.equal(await browser.text("#facts"), "10.00 s of cpu-clock · 12.00 s elapsed · 1,000 samples · 90.0% whole stacks");
  assert.equal(await browser.detailsOf("http::serve"),
    "http::serve Total 50.0% (5.00 s) Self 10.0% (1.00 s) In all stacks 50.0% (5.00 s) " +
    "Object /nowhere/server (program) Source server.c:20");

  await browser.click(await browser.box("http::serve"));
  await browser.isWide("http::serve", 100);
  await browser.isWide("deflate", 80);
  assert.match(await browser.detailsOf("deflate"), /Total 40.0% .* Of the zoom 80.0% In all stacks 50.0%/);

  // The ways back: a caller, the browser's history, and the button.
  await browser.click(await browser.box("main"));
  await browser.isWide("script", 200 / 9);
  await browser.run(() => new Promise((resolve) => {
    addEventListener("popstate", () => resolve(true));
    history.back();
  }));
  await browser.isWide("http::serve", 100);
  await browser.clickOn("#reset");
  await browser.isWide("http::serve", 50);
}

/** @param {Browser} browser */
async function testSearch(browser) {
  const plain = await browser.colour("deflate");
  await browser.press("/", ..."DEFL");
  assert.equal(await browser.text("#matched"), "Matched 50.0% (5.00 s) in 1 function");
  assert.notDeepEqual(await browser.colour("deflate"), plain);

  // A stack with two matches counts once.
  await browser.press(..."|serve$");
  await browser.settle();
  assert.equal(await browser.text("#matched"), "Matched 60.0% (6.00 s) in 2 functions");
  await browser.press("x", "y");
  await browser.settle();
  assert.equal(await browser.text("#matched"), "Matched 50.0% (5.00 s) in 1 function");
  await browser.clickOn("#reset");
  assert.equal(await browser.text("#matched"), "");
  assert.deepEqual(await browser.colour("deflate"), plain);
}

/** @param {Browser} browser */
async function testKeys(browser) {
  await browser.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight");
  assert.equal(await browser.text("#details h2"), "script");
  await browser.press("Enter");
  await browser.isWide("script", 100);
  await browser.press("Backspace");
  await browser.isWide("script", 200 / 9);
  await browser.press("Escape");
  await browser.isWide("script", 20);
}

/** @param {Browser} browser */
async function testCallers(browser) {
  await browser.press("c");
  await browser.isWide("deflate", 50);
  assert.deepEqual((await browser.rows("#functions")).slice(0, 4).map(([name, , share]) => share + name), ["50.0%deflate", "20.0%script", "20.0%sys_write", "10.0%http::serve"]);
  await browser.click(await browser.box("deflate"));
  await browser.isWide("http::serve", 80);
  await browser.isWide("[truncated]", 20);
  await browser.clickOn("#callers");
  await browser.isWide("main", 90);
}

/**
 * Return the contrast of two colours, as the WCAG define it.
 * @param {...number[]} colours
 */
function contrast(...colours) {
  const lights = colours.map((colour) => colour.reduce((sum, value, index) => sum + [0.2126, 0.7152, 0.0722][index] * ((value / 255 + 0.055) / 1.055) ** 2.4, 0.05));
  return Math.max(...lights) / Math.min(...lights);
}

/** @param {Browser} browser */
async function testColours(browser) {
  for (const isDark of [false, true]) {
    const features = [{ name: "prefers-color-scheme", value: isDark ? "dark" : "light" }];
    await browser.send("Emulation.setEmulatedMedia", { features });
    await browser.open("known.html");
    assert.match(await browser.text("#legend"), /program\s+library\s+kernel\s+JIT/);

    // Orange, blue, violet and green, by the order of red, green and blue.
    for (const [name, order] of [["main", "012"], ["deflate", "210"], ["sys_write", "201"], ["script", "1"]]) {
      const colour = await browser.colour(name);
      assert.ok([0, 1, 2].sort((a, b) => colour[b] - colour[a]).join("").startsWith(order), `${name} is ${colour}`);
      assert.ok(contrast(colour, isDark ? [241, 241, 242] : [28, 28, 30]) >= 4.5, `the label of ${name} is faint on ${colour}`);
      assert.ok(!isDark || contrast(colour, [23, 24, 27]) >= 2.2, `${name} is too dim as ${colour}`);
    }
  }
  await browser.clickOn("#dark");
  assert.equal(await browser.run(() => getComputedStyle(document.body).backgroundColor), "rgb(255, 255, 255)");
  await browser.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: "light" }] });
}

/** @param {Browser} browser */
async function testBaseline(browser) {
  await browser.open("change.html");
  assert.equal(await browser.text("#comparison"),
    "Baseline: 14.00 s. Change: −4.00 s (−28.6%). 7.1% of the baseline is in stacks that this profile lacks.");
  /** @type {(name: string) => Promise<number>} */
  const redness = async (name) => {
    const [red, , blue] = await browser.colour(name);
    return Math.sign(red - blue);
  };
  assert.equal(await redness("http::serve"), -1);
  assert.equal(await redness("sys_write"), 0);
  assert.match(await browser.detailsOf("http::serve"), /Baseline 64.3% \(9.00 s\) Change −4.00 s \(−44.4%\)/);
  assert.match(await browser.detailsOf("script"), /Change \+0.000 s .*within sampling noise/);
  await browser.clickOn("#shares");
  assert.equal(await redness("sys_write"), 1);
  assert.match(await browser.detailsOf("sys_write"), /Change \+5.7 points of share /);
  assert.deepEqual((await browser.rows("#functions")).find(([name]) => name === "sys_write"), ["sys_write", "2.000", "20.0%", "−1.4", "2.000", "20.0%", "−1.4"]);
  await browser.clickOn("#before");
  await browser.isWide("http::serve", 900 / 14);

  await browser.open("lossy.html");
  assert.match(await browser.text("#comparison"), /−28.6%\), which lost samples could explain\. Lost .* about 4.00 s of this profile/);
  assert.equal(await redness("http::serve"), 0);
  assert.match(await browser.detailsOf("http::serve"), /−44.4%\), which lost samples could explain/);

  // A small window at 200%.
  await browser.resize(400, 300, 2);
  await browser.open("lossy.html");
  const [graph, table] = [await browser.edges("#port"), await browser.edges("#functions")];
  assert.ok(graph.height >= 150 && graph.bottom <= 300 && graph.width >= 200 && table.height >= 150, JSON.stringify([graph, table]));
  await browser.resize(1280, 720, 1);

  // Another build, with another name and no library.
  await browser.open("faster.html");
  assert.equal(await redness("parse"), -1);
  assert.equal(await redness("work"), 0);
}

/** @param {Browser} browser */
async function testManyStacks(browser) {
  await browser.open("many.html");
  assert.match(await browser.text("#facts"), /^100.00 s /);
  assert.ok(await browser.run(() => document.querySelectorAll("*").length) < 500, "the page grows with the profile");
  await browser.press("/", ..."level[34]_7");
  await browser.settle();
  assert.equal(await browser.text("#matched"), "Matched 19.0% (19.00 s) in 2 functions");
  for (const name of ["level0_3", "level1_1", "level2_4", "level3_1"]) await browser.click(await browser.box(name));
  await browser.isWide("level4_5", 10);
  await browser.press("Escape", "c");
  await browser.isWide("level4_5", 10);
}

/** @param {Browser} browser */
async function testMetrics(browser) {
  await browser.open("waits.html");
  assert.match(await browser.text("#facts"), /^0\.7\d\d s of wall /);
  await browser.isWide("[blocked: clock_nanosleep]", 85, 10);
  assert.match(await browser.text("#legend"), /blocked or stopped/);
  const [red, green, blue] = await browser.colour("[blocked: clock_nanosleep]");
  assert.ok(blue > red + 100 && blue > green + 100, `a wait is ${[red, green, blue]}`);

  // The zoom stays as far as the next metric has its frames, and the history leads back.
  await browser.click(await browser.box("wait_for_reply"));
  await browser.press("m");
  assert.match(await browser.text("#facts"), / s of cpu-clock /);
  await browser.press("m");
  assert.match(await browser.text("#facts"), / s of wait /);
  await browser.run(() => new Promise((resolve) => {
    addEventListener("popstate", () => resolve(true));
    history.go(-2);
  }));
  assert.match(await browser.text("#facts"), / s of wall /);
  await browser.isWide("wait_for_reply", 100);
  await browser.press("Escape", "m");
  await browser.isWide("crunch", 95, 5);
}

Browser.with(async (browser) => {
  for (const test of [testLiveRun, testZoom, testSearch, testKeys, testCallers, testColours, testBaseline, testManyStacks, testMetrics, ...selecting, ...searching]) {
    console.log(test.name);
    await test(browser);
  }
  await browser.open("heap.html");
  assert.equal(await browser.text("#facts"), "10,000,000,000 bytes of inuse_space · 12.00 s elapsed · 90.0% whole stacks");
  await browser.open("wall.html");
  assert.equal(await browser.text("#totals"), "", "another tool's wall time is split into user and waiting");
  await browser.open("gap.html");
  assert.match(await browser.text("#facts"), /90.0% whole stacks/);
  await browser.isWide("main", 100);
  await browser.isWide("[unwind failed]", 10);
  await browser.open("empty.html");
  assert.equal(await browser.text("#title"), "No samples");
  assert.deepEqual(browser.problems, []);
});
