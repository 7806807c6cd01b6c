/* Figures as text.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global addTo, compareText, numbering */
/* exported GROUPED, abbreviate, amount, bareAmount, counted, figure, percent, period, seconds */
"use strict";

/**
 * @param {number} part
 * @param {number} whole
 */
function percent(part, whole) {
  const value = whole > 0 ? (100 * part) / whole : 0;
  if (value > 0 && value < 0.005) return "<0.01%";
  return value > 99.95 && value < 100 ? ">99.9%" : `${value.toFixed(value < 1 && value > 0 ? 2 : 1)}%`;
}

const GROUPED = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${GROUPED.format(count)} ${noun}${count === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
}

/**
 * Every time is in seconds, so that any two can be compared at a glance.
 * @param {number} ns
 */
function seconds(ns) {
  return `${(ns / 1e9).toFixed(ns >= 1e9 ? 2 : ns >= 1e6 || ns === 0 ? 3 : 6)} s`;
}

/** @param {Stretch} stretch */
function period(stretch) {
  return `${stretch.map((ns) => (ns / 1e9).toFixed(3)).join("–")} s`;
}

/**
 * @param {Metric} metric
 * @param {number} weight
 */
function amount(metric, weight) {
  return metric.isTime ? seconds(weight) : `${GROUPED.format(weight)} ${metric.eventUnit || metric.event}`;
}

/**
 * The same for a column, whose head has the unit.
 * @param {Metric} metric
 * @param {number} weight
 */
function bareAmount(metric, weight) {
  if (!metric.isTime) return GROUPED.format(weight);
  return weight > 0 && weight < 5e5 ? "<0.001" : (weight / 1e9).toFixed(3);
}

/**
 * @param {Metric} metric
 * @param {number} weight
 * @param {number} whole
 */
function figure(metric, weight, whole) {
  return `${percent(weight, whole)} (${amount(metric, weight)})`;
}

/**
 * @param {string} a
 * @param {string} b
 */
function commonLength(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * Return NAMES, none longer than WIDTH and no two alike.  The end of a name says most, unless that is its file.
 * Where the ends do not tell two apart, the place where they differ is shown.
 * @param {string[]} names
 * @param {number} width
 */
function abbreviate(names, width) {
  const third = Math.floor((width - 2) / 3);
  const short = names.map((name) => {
    const head = name.endsWith(")") && name.includes(" (") ? width - third : third;
    return name.length <= width ? name : `${name.slice(0, head)}…${name.slice(head + 1 - width)}`;
  });
  /** @type {Map<string, number[]>} */
  const alike = new Map();
  short.forEach((label, index) => names[index].length > width && addTo(alike, label, index));
  for (const group of alike.values()) {
    if (group.length === 1) continue;
    group.sort((a, b) => compareText(names[a], names[b]));
    const numbered = numbering();
    group.forEach((index, place) => {
      const name = names[index];
      const at = Math.max(...[place - 1, place + 1].map((other) => commonLength(name, names[group[other]] ?? "")));
      const start = Math.max(0, at - Math.floor(third / 2));
      short[index] = numbered(`…${name.slice(start, start + width - third - 5)}…${name.slice(-third)}`);
    });
  }
  return short;
}
