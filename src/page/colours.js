/* The page's colours, and their legend.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global element */
/* exported Colours, KINDS, swatch */
"use strict";

/** Lightness is for the dark theme, in which violet and blue need more to be seen as well.
    @type {Record<string, {name: string, hue: number, strength: number, lightness: number, isWait?: boolean}>} */
const KINDS = {
  program: { name: "program", hue: 27, strength: 92, lightness: 33 },
  library: { name: "library", hue: 205, strength: 62, lightness: 36 },
  kernel: { name: "kernel", hue: 268, strength: 64, lightness: 50 },
  system: { name: "kernel", hue: 268, strength: 64, lightness: 50 },
  jit: { name: "JIT", hue: 128, strength: 42, lightness: 32 },
  python: { name: "Python", hue: 88, strength: 62, lightness: 28 },
  task: { name: "process or thread", hue: 48, strength: 22, lightness: 32 },
  unknown: { name: "unknown code", hue: 175, strength: 25, lightness: 32 },
  mark: { name: "missing frames", hue: 355, strength: 30, lightness: 38 },
  unsampled: { name: "not sampled", hue: 280, strength: 18, lightness: 38 },
  queued: { name: "waiting for a CPU", hue: 345, strength: 90, lightness: 45, isWait: true },
  blocked: { name: "blocked or stopped", hue: 232, strength: 100, lightness: 52, isWait: true },
};

class Colours {
  /** @param {boolean} isDark */
  constructor(isDark) {
    this.isDark = isDark;
    this.match = isDark ? "#b0259f" : "#f08ae6";
    /** For small marks, which must stand out more. */
    this.mark = isDark ? "#ffe14d" : "#7a0a6c";
    this.filler = isDark ? "#5b5f69" : "#bcbfc6";
    this.loss = isDark ? "#ff6b5e" : "#d92d20";
    this.pause = isDark ? "#ffffff1c" : "#00000016";
  }

  /**
   * @param {string} kind
   * @param {number} shade From -1 to 1, to tell neighbours apart.
   */
  ofKind(kind, shade = 0) {
    const { hue, strength, lightness, isWait } = KINDS[kind];
    if (isWait) return `hsl(${hue} ${this.isDark ? 0.7 * strength : strength}% ${this.isDark ? lightness : 72}%)`;
    return this.isDark
      ? `hsl(${hue + 9 * shade} ${0.72 * strength}% ${lightness + 1.5 * shade}%)`
      : `hsl(${hue + 11 * shade} ${strength}% ${75 + shade}%)`;
  }

  /** @param {Func} func */
  ofFunc(func) {
    return this.ofKind(func.kind, ((Math.abs(func.key) * 0.618034) % 1) * 2 - 1);
  }

  /**
   * A track has no text on it, so its colours are stronger; but being blocked is its background.
   * @param {string} kind
   */
  ofTrack(kind) {
    if (kind.startsWith("marked")) return this.mark + (kind === "marked" ? "" : "59");
    const { hue, strength } = KINDS[kind];
    if (kind === "blocked") return this.isDark ? `hsl(${hue} 38% 27%)` : `hsl(${hue} 90% 90%)`;
    return `hsl(${hue} ${0.9 * strength}% ${this.isDark ? 56 : 58}%)`;
  }

  /** @param {number} change */
  ofChange(change) {
    const size = Math.abs(change);
    const tint = `${change > 0 ? 6 : 213} ${change === 0 ? 0 : this.isDark ? 30 + 40 * size : 88}%`;
    return `hsl(${tint} ${this.isDark ? 26 + 16 * size : 89 - 23 * size}%)`;
  }

  /**
   * @param {View} view
   * @param {boolean} hasMarks
   */
  legend({ selected, trackRun }, hasMarks) {
    const same = selected.some(({ lostWeight }) => lostWeight > 0) ? "same, or within noise and losses" : "same, or within noise";
    /** @type {[string, number][]} */
    const changes = [["gone", -1], ["less", -0.4], [same, 0], ["more", 0.4], ["new", 1]];
    const kinds = Object.keys(KINDS).filter((kind) => selected[0].stacks.run.kinds.has(kind) || trackRun.kinds.has(kind));
    const entries = new Map(selected.length > 1
      ? changes.map(([name, change]) => [name, this.ofChange(change)])
      : kinds.map((kind) => [KINDS[kind].name, this.ofKind(kind)]));
    entries.set("too narrow to draw", this.filler);
    if (hasMarks) entries.set("found or chosen", this.mark);
    const [lost, throttled, paused] = trackRun.gaps.map((gap) => gap.count);
    if (lost + throttled > 0) entries.set("samples lost", this.loss);
    if (paused > 0) entries.set("sampling off", this.pause);
    return [...entries].map(([name, colour]) => element("li", swatch(colour), name));
  }
}

/** @param {string} colour */
function swatch(colour) {
  const made = element("span.swatch");
  made.style.background = colour;
  return made;
}
