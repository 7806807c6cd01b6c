/* Figures for each function, and for its callers and callees.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global addTo, compareText, numbering */
/* exported Functions */
"use strict";

/**
 * @typedef {object} Row A function.  Its figures have an entry for each side.
 * @property {Func} func
 * @property {string} name It tells the function from all others.
 * @property {number[]} self
 * @property {number[]} total
 */

/** The functions of some runs of one metric. */
class Functions {
  /** @param {Run[]} runs Those of two builds have only names in common, so namesakes are one then. */
  constructor(runs) {
    /** @type {Func[]} One for each row. */
    this.funcs = [];
    /** @type {Map<number, number>} */
    const rowOfKey = new Map();
    for (const func of runs.flatMap((run) => run.funcs)) {
      func.row = (runs.length > 1 ? rowOfKey.get(func.key) : undefined) ?? this.funcs.push(func) - 1;
      rowOfKey.set(func.key, func.row);
    }

    /** @type {Map<string, Func[]>} */
    const namesakes = new Map();
    for (const func of this.funcs) if (func.kind !== "task") addTo(namesakes, func.name, func);
    const numbered = numbering();
    this.names = this.funcs.map((func) => func.name);
    for (const funcs of namesakes.values()) {
      for (const { name, row, kind, source, path } of funcs.sort((a, b) => compareText(a.symbol, b.symbol))) {
        this.names[row] = numbered(funcs.length === 1 ? name : `${name} (${(source || path).split("/").pop() || kind})`);
      }
    }
  }

  /**
   * Return the row of the function called NAME, or -1.  The page of a link may have had more namesakes, or fewer.
   * @param {string} name
   */
  find(name) {
    const row = this.funcs.findIndex((func, index) => this.names[index] === name && func.kind !== "task");
    return row >= 0 ? row : this.funcs.findIndex((func) => (func.name === name || name.startsWith(`${func.name} (`)) && func.kind !== "task");
  }

  /**
   * Return a row for each function with a total on any side.
   * @param {Float64Array[]} totals
   * @param {Float64Array[]} selves
   */
  rows(totals, selves) {
    /** @type {Row[]} */
    const rows = [];
    this.funcs.forEach((func, row) => {
      const total = [totals[0][row], totals[1]?.[row] ?? 0];
      if (total[0] + total[1] > 0) rows.push({ func, name: this.names[row], total, self: [selves[0]?.[row] ?? 0, selves[1]?.[row] ?? 0] });
    });
    return rows;
  }

  /** @param {Stacks[]} sides */
  all(sides) {
    const totals = sides.map((stacks) => {
      const rowOf = Int32Array.from(stacks.run.funcs, (func) => (func.kind === "task" ? -1 : func.row));
      return stacks.totalsBy(this.funcs.length, (node) => rowOf[stacks.run.func[node]]);
    });
    const selves = sides.map((stacks) => {
      const sums = new Float64Array(this.funcs.length);
      stacks.selfByFunc().forEach((weight, index) => (sums[stacks.run.funcs[index].row] += weight));
      return sums;
    });
    return this.rows(totals, selves);
  }

  /**
   * Return the callers and the callees of ROW, whose totals are of the stacks that have that call.
   * @param {Stacks[]} sides
   * @param {number} row
   */
  neighbours(sides, row) {
    return [true, false].map((areCallers) => {
      const totals = sides.map((stacks) => stacks.totalsBy(this.funcs.length, (node) => {
        const callee = stacks.run.funcOf(node).row;
        const caller = stacks.run.funcOf(stacks.run.parent[node]).row;
        if (areCallers) return callee === row ? caller : -1;
        return caller === row ? callee : -1;
      }));
      return this.rows(totals, []).sort((a, b) => b.total[0] - a.total[0] || b.total[1] - a.total[1]);
    });
  }
}
