/* The flame graph's words and colours.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* exported Legend, element */
"use strict";

/**
 * Make an element.  Strings among CONTENTS become text, never markup.
 * @param {string} tag
 * @param {...(string | Node)} contents
 */
function element(tag, ...contents) {
  const made = document.createElement(tag);
  made.append(...contents);
  return made;
}

/** @type {Record<string, {name: string, hue: number, strength: number, isWait?: boolean}>} */
const KINDS = {
  program: { name: "program", hue: 27, strength: 92 },
  library: { name: "library", hue: 205, strength: 62 },
  kernel: { name: "kernel", hue: 265, strength: 58 },
  jit: { name: "JIT", hue: 128, strength: 42 },
  python: { name: "Python", hue: 88, strength: 62 },
  task: { name: "process or thread", hue: 48, strength: 22 },
  unknown: { name: "unknown code", hue: 175, strength: 25 },
  mark: { name: "missing frames", hue: 355, strength: 30 },
  blocked: { name: "blocked or stopped", hue: 232, strength: 100, isWait: true },
  queued: { name: "waiting for a CPU", hue: 335, strength: 90, isWait: true },
  unsampled: { name: "not sampled", hue: 280, strength: 18 },
};

class Legend {
  /**
   * @param {Metric} data
   * @param {Stacks} stacks
   */
  constructor(data, stacks) {
    this.data = data;
    this.stacks = stacks;
    this.totals = stacks.tops.map((top) => stacks.total[top]);
    this.compares = data.runs.length > 1;
    this.byShare = false;
    this.isDark = false;
  }

  /** @param {number} weight */
  amount(weight) {
    if (!this.data.isTime) return `${Math.round(weight).toLocaleString("en")} ${this.data.eventUnit || this.data.event}`;
    if (weight > 0 && weight < 1e5) return `${(weight / 1e3).toFixed(1)} µs`;
    return weight >= 1e9 ? `${(weight / 1e9).toFixed(2)} s` : `${(weight / 1e6).toFixed(1)} ms`;
  }

  /**
   * @param {number} part
   * @param {number} whole
   */
  percent(part, whole) {
    const value = whole > 0 ? (100 * part) / whole : 0;
    if (value > 0 && value < 0.005) return "<0.01%";
    return value > 99.95 && value < 100 ? ">99.9%" : `${value.toFixed(value < 1 && value > 0 ? 2 : 1)}%`;
  }

  /**
   * @param {number} weight
   * @param {number} run
   */
  figure(weight, run) {
    return `${this.percent(weight, this.totals[run])} (${this.amount(weight)})`;
  }

  title() {
    const stacks = this.stacks;
    const tasks = stacks.childrenOf(0).sort((a, b) => stacks.total[b] - stacks.total[a]);
    const names = tasks.slice(0, 3).map((node) => stacks.funcOf(node).name).join(", ");
    return tasks.length > 3 ? `${names} and ${tasks.length - 3} more` : names || "No samples";
  }

  facts() {
    const run = this.data.runs[0];
    const all = this.totals[0];
    const cut = this.stacks.weightWith(0, (func) => func.kind === "mark") + this.stacks.weightWithoutStack();
    return [
      this.data.isTime || this.data.eventUnit ? `${this.amount(all)} of ${this.data.event}` : this.amount(all),
      run.seconds > 0 && `${run.seconds.toFixed(2)} s elapsed`,
      (run.samples > 0 || all === 0) && `${run.samples.toLocaleString("en")} samples`,
      run.lost > 0 && `${run.lost.toLocaleString("en")} lost`,
      all > 0 && (run.marksCuts || cut > 0) && `${this.percent(all - cut, all)} whole stacks`,
    ].filter(Boolean).join(" · ");
  }

  comparison() {
    const [now, before] = this.totals;
    const [lostNow, lostBefore] = this.data.runs.map((run) => run.lostWeight);
    const doubt = this.doubt([now, before], 1);
    return [
      `Baseline: ${this.amount(before)}. Change: ${this.difference(now, before)}${doubt && `, ${doubt}`}.`,
      lostNow + lostBefore > 0 &&
        `Lost or throttled samples leave out about ${this.amount(lostNow)} of this profile and ${this.amount(lostBefore)} of the baseline.`,
      `${this.percent(this.stacks.weightGone(), before)} of the baseline is in stacks that this profile lacks.`,
    ].filter(Boolean).join(" ");
  }

  /**
   * @param {number} now
   * @param {number} before
   */
  difference(now, before) {
    const sign = now < before ? "−" : "+";
    const size = Math.abs(now - before);
    return `${sign}${this.amount(size)} (${before > 0 ? sign + this.percent(size, before) : "new"})`;
  }

  /**
   * Return what could explain a change other than the program, or "".  Samples are
   * lost in bursts, so all of them may have been of one frame.
   * @param {number[]} weights Of each run.
   * @param {number} scale What the baseline's is to be multiplied by.
   */
  doubt(weights, scale) {
    const now = weights[0];
    const before = weights[1] * scale;
    const [a, b] = this.data.runs.map((run, index) => (run.samples > 0 ? this.totals[index] / run.samples : run.sampleWeight ?? 0));
    const excess = Math.abs(now - before) - 2 * Math.sqrt(now * a + before * b * scale);
    if (excess <= 0) return "within sampling noise";
    const lost = now < before ? this.data.runs[0].lostWeight : this.data.runs[1].lostWeight * scale;
    return excess <= lost ? "which lost samples could explain" : "";
  }

  /**
   * Return from -1, for gone, to 1, for new; 0 if it is in doubt.
   * @param {Frame} frame
   */
  change(frame) {
    const scale = this.byShare && this.totals[1] > 0 ? this.totals[0] / this.totals[1] : 1;
    const now = frame.total[0];
    const before = frame.total[1] * scale;
    return this.doubt(frame.total, scale) ? 0 : (now - before) / Math.max(now, before);
  }

  /**
   * @param {Frame} frame
   * @param {Frame} zoom
   * @param {number} run
   */
  details(frame, zoom, run) {
    const { name, kind, path, source, key } = frame.func;
    const rows = [["Total", this.figure(frame.total[run], run)]];
    if (kind !== "task" && (!frame.showsCallers || frame.depth === 1)) rows.push(["Self", this.figure(frame.self[run], run)]);
    if (zoom.parent && frame.depth > zoom.depth) rows.push(["Of the zoom", this.percent(frame.total[run], zoom.total[run])]);
    if (this.compares) {
      rows.push([run === 0 ? "Baseline" : "Now", this.figure(frame.total[1 - run], 1 - run)]);
      const doubt = this.doubt(frame.total, 1);
      rows.push(["Change", this.difference(frame.total[0], frame.total[1]) + (doubt && `, ${doubt}`)]);
    }
    if (kind !== "task") rows.push(["In all stacks", this.figure(this.stacks.weightWith(run, (func) => func.key === key), run)]);
    if (path) rows.push(["Object", `${path} (${KINDS[kind].name})`]);
    if (source) rows.push(["Source", source]);
    return [element("h2", name), element("dl", ...rows.flatMap(([term, text]) => [element("dt", term), element("dd", text)]))];
  }

  /**
   * @param {string} kind
   * @param {number} shade From -1 to 1, to tell neighbours apart.
   */
  kindColour(kind, shade) {
    const { hue, strength, isWait } = KINDS[kind];
    if (isWait) return `hsl(${hue} ${this.isDark ? 0.7 * strength : strength}% ${this.isDark ? 45 : 72}%)`;
    return this.isDark
      ? `hsl(${hue + 9 * shade} ${0.72 * strength}% ${32 + 2 * shade}%)`
      : `hsl(${hue + 11 * shade} ${strength}% ${75 + shade}%)`;
  }

  /** @param {number} change */
  changeColour(change) {
    const size = Math.abs(change);
    const tint = `${change > 0 ? 6 : 213} ${change === 0 ? 0 : this.isDark ? 30 + 40 * size : 88}%`;
    return `hsl(${tint} ${this.isDark ? 26 + 16 * size : 89 - 23 * size}%)`;
  }

  matchColour() {
    return this.isDark ? "#a3249a" : "#f08ae6";
  }

  fillerColour() {
    return this.isDark ? "#5b5f69" : "#bcbfc6";
  }

  /** @param {Frame} frame */
  colour(frame) {
    if (this.compares) return this.changeColour(this.change(frame));
    return this.kindColour(frame.func.kind, ((frame.func.key * 0.618034) % 1) * 2 - 1);
  }

  swatches() {
    const present = new Set(this.stacks.funcs.map((func) => func.kind));
    const same = this.data.runs.some((run) => run.lostWeight > 0) ? "same, or within noise and losses" : "same, or within noise";
    /** @type {[string, number][]} */
    const changes = [["gone", -1], ["less", -0.4], [same, 0], ["more", 0.4], ["new", 1]];
    const entries = this.compares
      ? changes.map(([name, change]) => [name, this.changeColour(change)])
      : Object.keys(KINDS).filter((kind) => present.has(kind)).map((kind) => [KINDS[kind].name, this.kindColour(kind, 0)]);
    entries.push(["too narrow to draw", this.fillerColour()]);
    return entries.map(([name, colour]) => {
      const swatch = element("span");
      swatch.style.background = colour;
      return element("li", swatch, name);
    });
  }
}
