/* The page's search, its callers and its keys, on the stacks of shop.tsv.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

"use strict";

const assert = require("node:assert/strict");

/** @typedef {import("./browser.js").Browser} Browser */

const MARK = [122, 10, 108];

/**
 * Type TEXT in place of what the search has, and return what is said of it.
 * @param {Browser} browser
 * @param {string} text
 */
async function search(browser, text) {
  await browser.run(() => /** @type {HTMLInputElement} */ (document.querySelector("#search")).select());
  await browser.send("Input.insertText", { text });
  await browser.settle();
  return browser.text("#matched");
}

/** @param {Browser} browser */
async function testHiddenMatches(browser) {
  await browser.open("shop.html", "#theme=light");
  await browser.press("/");
  assert.equal(await search(browser, "ggc_internal_alloc"), "Matched 0.01% (0.003 s) in 1 function");

  // Both are far below half a pixel; compress hides one, and lookup none.
  for (const [name, hides] of /** @type {const} */ ([["compress", true], ["lookup", false]])) {
    const { x, y } = await browser.box(name);
    assert.equal(String(await browser.pixel({ x, y: y + 7 })) === String(MARK), hides, name);
  }
  for (const [place, caller] of [["1 of 2", "grow"], ["2 of 2", "rare"], ["1 of 2", "grow"]]) {
    await browser.press("Enter");
    assert.equal(await browser.text("#tour"), place);
    assert.equal(await browser.text("#details h2"), "ggc_internal_alloc");
    assert.equal((await browser.box("ggc_internal_alloc")).y, (await browser.box(caller)).y + 18);
  }
}

/** @param {Browser} browser */
async function testSearches(browser) {
  await browser.open("shop.html", "#zoom=shop&zoom=main&zoom=load");
  await browser.press("/");
  assert.equal(await search(browser, "read"), "Matched 20.0% (0.500 s) of the zoom in 1 function");
  assert.equal(await search(browser, "lookup"), "No match in the zoom");
  await browser.press("Escape");
  assert.equal(await browser.text("#matched"), "");
  await browser.isWide("load", 100);

  await browser.press("Escape", "/");
  assert.equal(await search(browser, "xz"), "Matched 24.2% (8.00 s) in 1 process");
  assert.equal(await search(browser, " parse "), "Matched 6.1% (2.00 s) in 1 function");
  assert.equal(await search(browser, "(parse"), "Invalid expression: unterminated group");
  assert.equal(await search(browser, "nothing"), "No match");
  assert.match(await search(browser, "(\\w+)*alloc$"), /^This expression takes too long; avoid/);
  assert.equal(await search(browser, "\\w+alloc$"), "Matched 0.01% (0.003 s) in 1 function");
}

/** @param {Browser} browser */
async function testCallersOfZoom(browser) {
  await browser.open("shop.html");
  await browser.click(await browser.box("load"));
  await browser.clickOn("#callers");
  await browser.isWide("parse", 80);
  await browser.click(await browser.box("sys_read"));
  assert.deepEqual((await browser.rows("#functions"))[0], ["sys_read", "0.500", "100.0%", "0.500", "100.0%"]);
  await browser.clickOn("#callers");
  await browser.isWide("load", 100);
}

/** @param {Browser} browser */
async function testListKeys(browser) {
  await browser.open("deep.html");
  const stops = await browser.run(() => [...document.querySelectorAll("#table *")].filter((each) => each instanceof HTMLElement && each.tabIndex >= 0 && each.offsetParent).length);
  assert.ok(stops <= 6, `the table has ${stops} tab stops`);
  await browser.clickOn("#head-name");
  await browser.run(() => /** @type {HTMLElement} */ (document.querySelector("#functions")).focus());
  for (const [key, name] of [["ArrowDown", "f0"], ["ArrowDown", "f1"], ["End", "f99"], ["ArrowUp", "f98"], ["Home", "f0"]]) {
    await browser.press(key);
    assert.equal(await browser.text("#chosen-name"), name);
    assert.equal(await browser.text("#functions .active .name"), name);
  }

  // They differ only in the middle of 160 characters.
  for (const [width, height, scale] of [[400, 300, 2], [800, 600, 1], [1280, 720, 1]]) {
    await browser.resize(width, height, scale);
    await browser.open("shop.html", "#search=Hashtable");
    const names = (await browser.rows("#functions")).map(([name]) => name);
    assert.match(names.sort().join("\n"), /^.*Customer.*_bucket\n.*Supplier.*_bucket$/);
    assert.ok(await browser.run(() => [...document.querySelectorAll("#functions .name")].every((name) => name.scrollWidth <= name.clientWidth)), "a name is cut off");
  }
}

/** @param {Browser} browser */
async function testScrolling(browser) {
  await browser.open("deep.html");
  assert.match(await browser.detailsOf("f3"), /^f3 /);
  await browser.run(() => document.querySelector("#port")?.scrollBy(0, 5 * 18));
  await browser.settle();
  assert.equal(await browser.text("#details h2"), "f8");

  // Every time is in seconds.
  await browser.open("shop.html", "#time=6-6.05");
  await browser.detailsOf("collect");
  assert.doesNotMatch(await browser.text("body"), /\d (ms|µs)\b/);
}

module.exports = [testHiddenMatches, testSearches, testCallersOfZoom, testListKeys, testScrolling];
