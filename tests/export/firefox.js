/* Check the files of firefox.sh: as they are, and with the command in TEST_PROFILER_CLI if that is set.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

/** The milliseconds of wall time in each thread of shop.tsv, but for the idle one. */
const SHOP = { 100: 10000, 101: 7500, 102: 7500, 200: 7800, 201: 200 };

/**
 * @param {number} found
 * @param {number} wanted
 */
function isNear(found, wanted, margin = 1e-6) {
  assert.ok(Math.abs(found - wanted) <= margin, `${found} is not ${wanted}`);
}

/**
 * Return each sample of FILE, with the names of its stack.
 * @param {string} file
 * @returns {{tid: number, time: number, weight: number, stack: string}[]}
 */
function samplesOf(file) {
  const { threads, shared: { stackTable, frameTable, funcTable, stringArray } } = JSON.parse(fs.readFileSync(file, "utf8"));
  /** @type {(stack: number | null) => string} */
  const spell = (stack) => (stack === null ? "" : `${spell(stackTable.prefix[stack])};${stringArray[funcTable.name[frameTable.func[stackTable.frame[stack]]]]}`);
  return threads.flatMap((/** @type {any} */ { tid, samples }) => samples.time.map((/** @type {number} */ time, /** @type {number} */ index) => {
    assert.ok(index === 0 || time > samples.time[index - 1], "times do not rise");
    return { tid, time, weight: samples.weight[index], stack: spell(samples.stack[index]) };
  }));
}

function testFiles() {
  const samples = samplesOf("shop.json");
  /** @type {Record<number, number>} */
  const totals = {};
  for (const { tid, weight } of samples) totals[tid] = (totals[tid] ?? 0) + weight;
  assert.deepEqual(totals, SHOP);
  for (const file of ["shop.json", "part.json"]) {
    const spike = samplesOf(file).filter(({ stack }) => stack === ";start;serve;collect");
    assert.deepEqual(spike.map(({ time }) => time), Array.from({ length: 50 }, (_, index) => 6000 + index));
  }
}

/** @param {string[]} command */
function testTool([program, ...first]) {
  const env = { ...process.env, PROFILER_CLI_SESSION_DIR: path.resolve("sessions") };
  /** @type {(...words: string[]) => string} */
  const tool = (...words) => execFileSync(program, [...first, ...words], { env, encoding: "utf8" });
  /** @type {(...words: string[]) => any} */
  const ask = (...words) => JSON.parse(tool(...words, "--json"));
  /** @type {(handle: string) => number} */
  const totalOf = (handle) => ask("thread", "samples", "--thread", handle).categoryBreakdown.totalSamples;
  /** @type {(file: string, use: (threads: {threadHandle: string, name: string, tid: number, cpuMs: number}[]) => void) => void} */
  const load = (file, use) => {
    tool("load", file);
    try {
      use(ask("thread", "list").threads);
    } finally {
      tool("stop");
    }
  };

  load("shop.json.gz", (threads) => {
    assert.deepEqual(Object.fromEntries(threads.map(({ tid, threadHandle }) => [tid, totalOf(threadHandle)])), SHOP);
    assert.equal(threads.find(({ tid }) => tid === 201)?.name, "</script><b>x");
    tool("zoom", "push", "3,4");
    isNear(totalOf("t-0"), 1000, 6);
  });
  const [all, helper] = ["all.folded", "helper.folded"].map((file) =>
    fs.readFileSync(file, "utf8").trim().split("\n").reduce((sum, line) => sum + Number(line.split(" ").pop()), 0) / 1000);
  load("live.json.gz", (threads) => {
    assert.deepEqual(threads.map(({ name }) => name).sort(), ["helper", "phases"]);
    for (const { name, threadHandle } of threads) isNear(totalOf(threadHandle), name === "helper" ? helper : all - helper, 0.5);
  });
  load("empty.json", (threads) => assert.equal(threads.length, 1));
  load("heap.json", (threads) => assert.ok(totalOf(threads[0].threadHandle) > 0));
}

testFiles();
if (process.env.TEST_PROFILER_CLI) testTool(process.env.TEST_PROFILER_CLI.split(" "));
