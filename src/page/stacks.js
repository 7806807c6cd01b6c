/* Figures from some of a run's stacks.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global STATE_KINDS, addTo */
/* exported Stacks */
"use strict";

/** A weight for each node of a run. */
class Stacks {
  /**
   * @param {Run} run
   * @param {Float64Array} self
   */
  constructor(run, self) {
    this.run = run;
    this.self = self;
    const total = (this.total = self.slice());
    for (let node = run.count - 1; node > 0; node--) total[run.parent[node]] += total[node];
    this.weight = total[0];
  }

  /**
   * Return the weight of the stacks that pass through a node of some group, for each of COUNT groups.
   * A stack counts once, however often recursion repeats the group.
   * @param {number} count
   * @param {(node: number) => number} groupOf Or -1 for none.
   */
  totalsBy(count, groupOf) {
    const { end } = this.run;
    const sums = new Float64Array(count);
    const countedUntil = new Int32Array(count);
    for (let node = 1; node < end.length; node = this.total[node] > 0 ? node + 1 : end[node]) {
      const group = groupOf(node);
      if (group < 0 || node < countedUntil[group]) continue;
      countedUntil[group] = end[node];
      sums[group] += this.total[node];
    }
    return sums;
  }

  /** Return the weight of the stacks that end in each of the run's functions. */
  selfByFunc() {
    const sums = new Float64Array(this.run.funcs.length);
    for (let node = 1; node < this.run.count; node++) sums[this.run.func[node]] += this.self[node];
    return sums;
  }

  /** @param {(func: Func) => boolean} isChosen */
  weightWith(isChosen) {
    const groups = Int8Array.from(this.run.funcs, (func) => (isChosen(func) ? 0 : -1));
    return this.totalsBy(1, (node) => groups[this.run.func[node]])[0];
  }

  /**
   * Return, for each node, whether it or one of its callees is chosen and has weight.
   * @param {(func: Func) => boolean} isChosen
   */
  holding(isChosen) {
    const { run } = this;
    const chosen = Uint8Array.from(run.funcs, (func) => Number(isChosen(func)));
    const holds = new Uint8Array(run.count);
    for (let node = run.count - 1; node > 0; node--) {
      if (this.total[node] > 0) holds[run.parent[node]] |= holds[node] |= chosen[run.func[node]];
    }
    return holds;
  }

  /** Return the weight of the stacks that have a mark, or are just a state. */
  weightCut() {
    const { run } = this;
    const isCut = run.funcs.map(({ kind }) => (kind === "mark" ? 2 : Number(STATE_KINDS.includes(kind))));
    return this.totalsBy(1, (node) => (isCut[run.func[node]] > Number(run.parent[run.parent[node]] !== 0) ? 0 : -1))[0];
  }

  /**
   * Return the weight of those of these stacks that OTHER lacks.
   * @param {Stacks} other
   */
  weightGone(other) {
    let sum = 0;
    const pending = [[[0], [0]]];
    for (let pair; (pair = pending.pop());) {
      const kept = other.callees(pair[1]);
      for (const [key, nodes] of this.callees(pair[0])) {
        const twins = kept.get(key);
        if (twins) pending.push([nodes, twins]);
        else for (const node of nodes) sum += this.total[node];
      }
    }
    return sum;
  }

  /**
   * Return the children of NODES that have weight, by their keys.
   * @param {number[]} nodes
   */
  callees(nodes) {
    const { run } = this;
    /** @type {Map<number, number[]>} */
    const byKey = new Map();
    for (const node of nodes) {
      for (let child = node + 1; child < run.end[node]; child = run.end[child]) {
        if (this.total[child] > 0) addTo(byKey, run.funcOf(child).key, child);
      }
    }
    return byKey;
  }
}
