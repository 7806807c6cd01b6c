/* The page's timeline, tracks, table and URL, on the times of shop.tsv.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");

/** @typedef {import("./browser.js").Browser} Browser */

/**
 * @param {Browser} browser
 * @param {string} list
 */
async function linesOf(browser, list) {
  return (await browser.rows(list)).map((cells) => cells.filter(Boolean).join(" "));
}

/** @param {Browser} browser */
async function testTracks(browser) {
  await browser.open("shop.html");
  assert.deepEqual(await linesOf(browser, "#tracks"), ["shop100", "shop100", "worker101", "worker102", "xz200", "xz200", "</script><b>x201", "▸ 1 idle thread"]);
  assert.equal(await browser.run(() => document.querySelectorAll("b").length), 0);

  // Running is orange, starving red, and being blocked pale blue.
  const { left, width } = await browser.edges("#overview");
  /** @type {(tid: string, second: number) => Promise<number[]>} */
  const colour = async (tid, second) => browser.pixel({ x: left + (width * second) / 10, y: (await browser.edges(".thread", tid)).top + 9 });
  const [unborn, running, starved, blocked] = [await colour("101", 1), await colour("101", 4), await colour("101", 9.5), await colour("102", 4)];
  assert.deepEqual(unborn, [0, 0, 0]);
  assert.ok(running[0] > running[1] && running[1] > running[2], `running is ${running}`);
  assert.ok(starved[0] > starved[2] && starved[2] > starved[1], `starved is ${starved}`);
  assert.ok(blocked[2] > blocked[0] && blocked[2] > blocked[1], `blocked is ${blocked}`);
  await browser.hover({ x: left + width * 0.6025, y: (await browser.edges(".thread", "101")).top + 9 });
  assert.match(await browser.text("#details"), /^shop\/worker, 6\.0\d\d–6\.0\d\d s: wall\s+.*\scollect/);

  // Idle threads are left out, as in the report, until they are asked for.
  assert.equal(await browser.text("#idle"), "Without 1 idle thread (10.00 s)");
  assert.match(await browser.text("#facts"), /^33.00 s of wall/);
  await browser.clickOn("#idle");
  assert.match(await browser.text("#facts"), /^43.00 s of wall/);
  await browser.clickOn("#idle");
  await browser.clickOn(".fold");
  await browser.clickOn(".thread .label", "103");
  await browser.isWide("watch", 100);
  await browser.open("shop.html", "#task=shop&task=xz&task=shop/idle");
  assert.equal(await browser.text("#selection"), "3 tracks: 100.0% of the run's wall");

  // What is folded for being small may be most of the time.
  await browser.open("build.html");
  assert.deepEqual(await linesOf(browser, "#tracks"), ["make1", "▸ 300 minor threads60.0%"]);
  assert.notDeepEqual(await browser.pixel({ x: left + width * 0.9, y: (await browser.edges(".fold")).top + 9 }), [0, 0, 0]);
}

/** @param {Browser} browser */
async function testRangeAndThread(browser) {
  await browser.open("shop.html");
  assert.equal(await browser.text("#modes"), "user 59.1% (19.50 s)kernel 1.5% (0.500 s)waiting 39.4% (13.00 s)");
  await browser.drag(0.7, 0.5);
  assert.equal(await browser.text("#selection"), "5.000–7.000 s: 24.2% of the run's wall");
  assert.match(await browser.text("#facts"), /^8.00 s of wall · 2.00 s elapsed/);
  await browser.isWide("walk", 25);
  await browser.clickOn(".thread .label", "101");
  assert.equal(await browser.text("#selection"), "5.000–7.000 s, shop/worker: 6.1% of the run's wall");
  await browser.isWide("lookup", 50);
  assert.deepEqual(await linesOf(browser, "#functions"), [
    "lookup 1.000 50.0% 1.000 50.0%", "render 0.950 47.5% 0.950 47.5%", "collect 0.050 2.5% 0.050 2.5%", "start 0.000 0.0% 2.000 100.0%", "serve 0.000 0.0% 2.000 100.0%",
  ]);
  await browser.clickOn(".track .label", "xz");
  await browser.isWide("compress", 50);

  // The timeline comes closer, so that a stall of 50 ms can be chosen.
  await browser.clickOn("#closer");
  await browser.drag(1.5 / 3, 1.55 / 3);
  assert.match(await browser.text("#selection"), /^6.000–6.050 s/);
  await browser.isWide("collect", 50);
  await browser.clickOn("#clear");
  assert.match(await browser.text("#facts"), /^33.00 s/);
  await browser.clickOn("#stretch");
  await browser.press(..."9,5 -", "Tab");
  assert.match(await browser.text("#selection"), /^9.500–10.000 s/);
  await browser.clickOn("#stretch");
  await browser.press("1", "Tab");
  assert.match(await browser.text("#notice"), /^“19.500-10.000” is no stretch; give/);
}

/**
 * Each report is named by the URL of its selection.
 * @param {Browser} browser
 */
async function testAgainstReport(browser) {
  const reports = fs.readdirSync("reports");
  assert.ok(reports.length >= 4);
  await browser.resize(2400, 1600, 1);
  for (const name of reports) {
    const [page, hash] = name.split("#");
    await browser.open(page, `#${hash}`);
    const rows = await browser.rows("#functions");
    const wanted = [...fs.readFileSync(`reports/${name}`, "utf8").matchAll(/^ *([\d.]+) +[\d.]+ +([\d.]+) +([\d.]+) /gm)]
      .map((row) => row.slice(1).map(Number)).filter(([share]) => share > 0);
    const found = rows.filter(([, self]) => self !== "0.000").map((row) => [row[2], row[1], row[3]].map((cell) => Number(cell.replace(/<.*/, "0").replace(/[%>]/g, ""))));
    assert.ok(wanted.length > 0 && found.length >= wanted.length, `${name}: ${found.length} rows for ${wanted.length}`);
    for (const row of wanted) {
      const index = found.findIndex((figures) => figures.every((value, column) => Math.abs(value - row[column]) <= [0.056, 0.0011, 0.0011][column]));
      assert.ok(index >= 0, `${name}: the page lacks ${row}, and has ${found.join(" | ")}`);
      found.splice(index, 1);
    }
    assert.deepEqual(found.filter(([share]) => share >= 0.01), []);
  }
  await browser.resize(1280, 720, 1);
}

/** @param {Browser} browser */
async function testTable(browser) {
  await browser.open("shop.html", "#metric=cpu");
  assert.equal(await browser.text("#modes"), "user 97.5% (19.50 s)kernel 2.5% (0.500 s)waiting: see wall");
  /** @type {() => Promise<string[]>} */
  const firstNames = async () => (await browser.rows("#functions")).slice(0, 3).map(([name]) => name);
  assert.deepEqual(await firstNames(), ["compress", "lookup", "render"]);
  await browser.clickOn("#head-total");
  assert.deepEqual(await firstNames(), ["main", "start", "serve"]);
  await browser.clickOn("#head-name");
  assert.deepEqual(await firstNames(), ["collect", "compress", "emit (program)"]);
  await browser.clickOn("#head-name");
  assert.deepEqual(await firstNames(), ["walk", "tiny", "sys_read"]);

  // It has no time of its own, and its recursion counts once.
  await browser.clickOn("#functions .row", "walk");
  assert.deepEqual(await linesOf(browser, "#calling"), ["serve 2.000 10.0%", "walk 2.000 10.0%"]);
  assert.deepEqual(await linesOf(browser, "#called"), ["walk 2.000 10.0%", "emit (program) 2.000 10.0%"]);
  await browser.clickOn("#calling .row", "serve");
  assert.equal(await browser.text("#chosen-name"), "serve");
  assert.deepEqual((await linesOf(browser, "#called")).slice(0, 2), ["lookup 3.500 17.5%", "render 2.950 14.8%"]);
  await browser.clickOn("#close");

  await browser.click(await browser.box("load"));
  assert.deepEqual(await linesOf(browser, "#functions"), [
    "sys_read 0.500 20.0% 0.500 20.0%", "parse 2.000 80.0% 2.000 80.0%", "main 0.000 0.0% 2.500 100.0%", "load 0.000 0.0% 2.500 100.0%",
  ]);
  assert.match(await browser.text("#totals"), /^In load:user 80.0% \(2.00 s\)kernel 20.0%/);
}

/** @param {Browser} browser */
async function testTwoRanges(browser) {
  await browser.open("shop.html", "#task=shop/worker");
  await browser.drag(0.4, 0.5);
  await browser.clickOn("#compare");
  await browser.drag(0.6, 0.7);
  assert.match(await browser.text("#comparison"), /^Baseline \(4.000–5.000 s, shop\/worker\): 1.00 s\. .* 100.0% of the baseline is in stacks that this selection lacks/);
  assert.deepEqual((await linesOf(browser, "#functions")).slice(0, 3), [
    "lookupgone 0.000 0.0% −1.000 0.000 0.0% −1.000", "rendernew 0.950 95.0% +0.950 0.950 95.0% +0.950", "collectnew 0.050 5.0% +0.050 0.050 5.0% +0.050",
  ]);
  await browser.press("/", ..."look");
  assert.equal(await browser.text("#matched"), "Not drawn: matched 100.0% (1.00 s) of the baseline in 1 function");
  await browser.clickOn("#before");
  await browser.isWide("lookup", 100);

  // Shares are of the selection, so that a zoom cannot give the table and the graph different signs.
  await browser.open("shop.html", "#time=6-8&compare=1&baseTime=0-7&share=1&zoom=shop&zoom=start");
  assert.match(await browser.detailsOf("render"), /Change \+20.1 points/);
  assert.equal((await browser.rows("#functions")).find(([name]) => name === "render")?.[6], "+20.1");
  await browser.open("uneven.html", "#time=6.001-6.05");
  assert.match(await browser.text("#comparison"), /^Baseline \(6.000–6.048 s\)/);

  // Another profile is cut by the same times and names.
  await browser.open("renewed.html", "#time=3-4&task=shop/worker");
  assert.deepEqual((await linesOf(browser, "#functions")).slice(0, 2), ["searchnew 1.000 100.0% +1.000 1.000 100.0% +1.000", "lookupgone 0.000 0.0% −1.000 0.000 0.0% −1.000"]);
}

/** @param {Browser} browser */
async function testUrl(browser) {
  await browser.open("shop.html");
  await browser.press("m");
  await browser.drag(0.5, 0.8);
  await browser.clickOn(".thread .label", "102");
  await browser.click(await browser.box("walk"));
  await browser.clickOn("#head-total");
  await browser.clickOn("#functions .row", "serve");
  await browser.clickOn("#dark");
  await browser.press("c", "/", ..."em");
  const hash = await browser.run(() => location.hash);
  /** @type {() => Promise<string[]>} */
  const look = () => Promise.all(["#facts", "#selection", "#matched", "#labels", "#table", "#totals"].map((id) => browser.text(id)));
  const before = await look();
  assert.match(before.join(), /^3.00 s of cpu-clock.*shop\/worker #2.*Matched 100.0% \(2.00 s\) of the zoom.*all in walk/s);

  // The second has other ids, more threads and more functions.
  for (const page of ["shop.html", "again.html"]) {
    await browser.open(page, hash);
    assert.deepEqual((await look()).map((text) => text.replace(/: [\d.]+% of the run.*/, "")), before.map((text) => text.replace(/: [\d.]+% of the run.*/, "")));
    assert.equal(await browser.run(() => document.documentElement.className), "dark");
  }

  // What a link names is in sight.
  await browser.open("deep.html", `#task=crowd/t40&function=f77&zoom=crowd${Array.from({ length: 70 }, (_, depth) => `&zoom=f${depth}`).join("")}`);
  for (const [port, selector, text] of [["#port", "#labels div", "f69"], ["#port", "#labels div", "f72"], ["#functions", "#functions [aria-selected=true]", "f77"], ["#tracks", "#tracks [aria-selected=true]", "t40"]]) {
    const [outer, inner] = [await browser.edges(port), await browser.edges(selector, text)];
    assert.ok(inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1, `${text} is out of sight`);
  }

  await browser.open("shop.html", "#time=9-2&zoom=nothing&metric=%ff&sort=x&view=99-100&function=%3Cb%3E");
  assert.match(await browser.text("#facts"), /^33.00 s of wall/);
  assert.match(await browser.text("#notice"), /^“9-2” is no stretch.* no metric .* no function “<b>”/);
  assert.equal(await browser.text("#zoomed"), "No nothing here.");
  await browser.open("shop.html", "#task=%3Cb%3Egone");
  assert.equal(await browser.text("#nothing"), "There is no wall in <b>gone (not in this profile).");
}

/** @param {Browser} browser */
async function testAccount(browser) {
  await browser.open("waits.html");
  await browser.clickOn("#account-button");
  assert.match(await browser.text("#remarks"), /Sampled [\d.]+ s of.*Wall time: .*Times are kept to 0.001 s/s);
  await browser.open("empty.html");
  assert.equal(await browser.text("#account-button"), "Account: 1 warning");
}

module.exports = [testTracks, testRangeAndThread, testAgainstReport, testTable, testTwoRanges, testUrl, testAccount];
