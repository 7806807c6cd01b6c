/* The boxes of the flame graph, made on demand.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global Stacks, compareText */
/* exported Frame */
"use strict";

/** Only the frames that get drawn ever find their children, which is what keeps a large profile quick. */
class Frame {
  /**
   * @param {Stacks[]} sides What is shown, and then any baseline.
   * @param {Frame | null} parent
   * @param {Func} func
   * @param {boolean} showsCallers Whether children are callers, not callees.
   */
  constructor(sides, parent, func, showsCallers) {
    this.sides = sides;
    this.parent = parent;
    this.func = func;
    this.showsCallers = showsCallers;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    /** The rest have an entry for each side. */
    this.total = [0, 0];
    this.self = [0, 0];
    /** @type {number[][]} Its nodes; and among callers, the leaf that has led to each. */
    this.nodes = [[], []];
    /** @type {number[][]} */
    this.leaves = showsCallers ? [[], []] : [];
    /** @type {Frame[] | null} */
    this.found = null;
  }

  /**
   * @param {Stacks[]} sides
   * @param {boolean} showsCallers
   * @param {string} name
   */
  static top(sides, showsCallers, name) {
    const top = new Frame(sides, null, { ...sides[0].run.funcs[0], name, key: -1 }, showsCallers);
    sides.forEach((stacks, side) => {
      top.nodes[side].push(0);
      top.total[side] = stacks.weight;
    });
    return top;
  }

  /** Callees are in the order of their names, so that two graphs look alike;
      callers by weight, so that the top row ranks the functions. */
  children() {
    if (this.found) return this.found;
    /** @type {Map<number, Frame>} */
    const byKey = new Map();
    this.sides.forEach(({ run, self, total }, side) => {
      /** @type {(node: number, leaf: number, weight: number) => void} */
      const give = (node, leaf, weight) => {
        if (weight === 0) return;
        const func = run.funcOf(node);
        let child = byKey.get(func.key);
        if (!child) byKey.set(func.key, (child = new Frame(this.sides, this, func, this.showsCallers)));
        child.nodes[side].push(node);
        if (this.showsCallers) child.leaves[side].push(leaf);
        child.total[side] += weight;
        if (node === leaf) child.self[side] += self[node];
      };

      this.nodes[side].forEach((node, index) => {
        if (!this.showsCallers) {
          for (let child = node + 1; child < run.end[node]; child = run.end[child]) give(child, child, total[child]);
        } else if (node === 0) {
          for (let leaf = 1; leaf < run.count; leaf++) give(leaf, leaf, self[leaf]);
        } else if (run.parent[node] > 0) {
          give(run.parent[node], this.leaves[side][index], self[this.leaves[side][index]]);
        }
      });
    });
    this.found = [...byKey.values()].sort((a, b) =>
      (this.showsCallers ? b.total[0] - a.total[0] : 0) || compareText(a.func.name, b.func.name));
    return this.found;
  }

  /** Return the frames from the top down to this one. */
  path() {
    const frames = [];
    for (let frame = /** @type {Frame | null} */ (this); frame; frame = frame.parent) frames.push(frame);
    return frames.reverse();
  }

  /** Return what leads here from the top: names, and the object too where they do not tell. */
  steps() {
    return this.path().slice(1).map(({ func, parent }) =>
      (parent?.children().some((other) => other.func !== func && other.func.name === func.name) ? stepOf(func) : func.name));
  }

  /**
   * Return the frame that STEPS lead to, or the last on the way that has weight on this SIDE.
   * @param {string[]} steps
   * @param {number} side
   */
  follow(steps, side) {
    /** @type {Frame} */
    let frame = this;
    for (const step of steps) {
      const [next] = frame.children()
        .filter(({ func, total }) => total[side] > 0 && (func.name === step || stepOf(func) === step))
        .sort((a, b) => b.total[side] - a.total[side]);
      if (!next) break;
      frame = next;
    }
    return frame;
  }

  /** Return, for each side, just the stacks that make up this frame. */
  stacks() {
    if (!this.parent) return this.sides;
    return this.sides.map(({ run, self }, side) => {
      const own = new Float64Array(run.count);
      if (this.showsCallers) for (const leaf of this.leaves[side]) own[leaf] = self[leaf];
      else for (const node of this.nodes[side]) own.set(self.subarray(node, run.end[node]), node);
      return new Stacks(run, own);
    });
  }

  /**
   * Return a test of whether a frame of this tree, or one below it, is chosen and has weight on SIDE.
   * @param {number} side
   * @param {(func: Func) => boolean} isChosen
   * @returns {(frame: Frame) => boolean}
   */
  finder(side, isChosen) {
    const stacks = this.sides[side];
    const holds = this.showsCallers ? stacks.run.passing(isChosen) : stacks.holding(isChosen);
    return (frame) => !frame.parent || frame.nodes[side].some((node) => holds[node]);
  }
}

/** @param {Func} func */
function stepOf(func) {
  return `${func.name} (${func.path.split("/").pop() || func.kind})`;
}
