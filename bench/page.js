/* For each round, print the milliseconds to open empty.html and million.html, and to redraw the latter
   for a range and for a thread.  Each lasts until the page has been painted.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

"use strict";

const assert = require("node:assert/strict");
const { Browser } = require("../tests/export/browser.js");

/**
 * @param {Browser} browser
 * @param {string} file
 */
async function timeOpening(browser, file) {
  await browser.open(file);
  await browser.settle();
  return browser.run(() => performance.now());
}

/**
 * @param {Browser} browser
 * @param {string} type Of the mouse's event that changes the selection.
 * @param {import("../tests/export/browser.js").Point} point
 */
async function timeRedrawing(browser, type, point) {
  await browser.settle();
  const before = await browser.text("#facts");
  const painted = browser.run((wanted) => new Promise((resolve) => {
    addEventListener(wanted, () => {
      const start = performance.now();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    }, { capture: true, once: true });
  }), type === "mouseMoved" ? "pointermove" : "pointerup");
  await browser.settle();
  await browser.mouse(type, point);
  const time = Number(await painted);
  assert.notEqual(await browser.text("#facts"), before);
  return time;
}

Browser.with(async (browser) => {
  await timeOpening(browser, "empty.html");
  for (let round = 0; round < Number(process.argv[2]); round++) {
    const times = [await timeOpening(browser, "empty.html"), await timeOpening(browser, "million.html")];
    assert.match(await browser.text("#facts"), /1,000,000 samples/);

    const { left, top, width } = await browser.edges("#overview");
    const end = { x: left + 0.8 * width, y: top + 5 };
    await browser.mouse("mousePressed", { ...end, x: left + 0.3 * width });
    times.push(await timeRedrawing(browser, "mouseMoved", end));
    await browser.mouse("mouseReleased", end);

    const label = await browser.edges(".thread .label");
    const point = { x: label.x + 5, y: label.y + 5 };
    await browser.mouse("mousePressed", point);
    times.push(await timeRedrawing(browser, "mouseReleased", point));
    console.log(times.map((time) => time.toFixed(1)).join(" "));
  }
});
