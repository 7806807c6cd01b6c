/* What a search has found, in words.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global counted, figure, part */
/* exported showMatches */
"use strict";

/**
 * @param {View} view
 * @param {Search} search
 * @param {Model} model
 */
function showMatches(view, { found: { names, trouble, isBusy }, text }, model) {
  const matched = part("matched");
  matched.ariaBusy = String(Boolean(isBusy));
  matched.classList.toggle("warning", trouble !== "");
  part("tour").textContent = "";
  if (!names || isBusy) matched.textContent = isBusy ? "Searching…" : trouble;
  else if (names.size > 0) matched.textContent = describeMatches(view, names, model.data.byThread ? "thread" : "process");
  else if (model.data.recordings[0].threads.some(([, , name]) => name.toLowerCase().includes(text.toLowerCase()))) matched.textContent = "That is a thread; tick its track";
  else matched.textContent = "No match";
}

/**
 * Those of the side that gives the widths are told, or failing that the other's.
 * @param {View} view
 * @param {Set<string>} names
 * @param {string} task What the roots are.
 */
function describeMatches({ metric, zoomed, side, isZoomed }, names, task) {
  for (const which of zoomed.length > 1 ? [side, 1 - side] : [side]) {
    const stacks = zoomed[which];
    const { funcs, func } = stacks.run;
    const isFound = funcs.map(({ name }, index) => index > 0 && names.has(name));
    const totals = stacks.totalsBy(funcs.length, (node) => (isFound[func[node]] ? func[node] : -1));
    const found = funcs.filter((_, index) => totals[index] > 0);
    if (found.length === 0) continue;
    const tasks = found.filter(({ kind }) => kind === "task").length;
    const what = [found.length > tasks && counted(found.length - tasks, "function"), tasks > 0 && counted(tasks, task)].filter(Boolean).join(" and ");
    const whole = [isZoomed && " of the zoom", which === 1 && " of the baseline"].filter(Boolean).join("");
    return `${which === side ? "Matched" : "Not drawn: matched"} ${figure(metric, stacks.weightWith(({ name }) => names.has(name)), stacks.weight)}${whole} in ${what}`;
  }
  return `No match in the ${isZoomed ? "zoom" : "selection"}`;
}
