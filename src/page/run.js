/* The call tree of one metric, and its weights for a selection.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global ALWAYS, Moments, SAMPLES, Stacks, WEIGHT, ticksOf */
/* exported Run */
"use strict";

/**
 * @typedef {object} Func
 * @property {string} name
 * @property {string} kind
 * @property {string} path
 * @property {string} source
 * @property {number} key Equal for those that share a frame.
 * @property {number} row Equal for those that share a row of the table.
 */

/**
 * Return the kind of a frame that says what a thread was doing.
 * @param {string} name
 */
function stateKind(name) {
  if (name.startsWith("[blocked") || name === "[stopped]") return "blocked";
  if (name === "[in the kernel]") return "system";
  return name === "[waiting for a CPU]" ? "queued" : "unsampled";
}

/** Each node is followed by its descendants.  Node 0 is the top. */
class Run {
  /**
   * @param {RunData} data
   * @param {Recording} recording
   * @param {(kind: string, path: string, name: string) => number} keyOf
   */
  constructor(data, recording, keyOf) {
    this.data = data;
    this.times = recording.times;
    /** @type {Func[]} */
    this.funcs = data.functions.map(([name, object, source]) => {
      const [objectKind, path] = data.objects[object];
      const kind = objectKind === "state" ? stateKind(name) : objectKind;
      return { name, kind, path, source, key: keyOf(kind, path, name), row: -1 };
    });
    this.kinds = new Set(this.funcs.map((func) => func.kind));

    this.count = data.nodes.length / 3;
    this.func = new Int32Array(this.count);
    this.parent = new Int32Array(this.count);
    /** The first node that is no descendant. */
    this.end = new Int32Array(this.count);
    this.readNodes();

    this.moments = new Moments(data.moments);
    this.gaps = (this.times?.gaps ?? []).map((numbers) => new Moments(numbers));
    /** For each total, the first of its moments; and then their end. */
    this.first = new Int32Array(data.totals.length / 3 + 1);
    /** @type {number[][]} The totals of each thread. */
    this.totalsOf = recording.threads.map(() => []);
    for (let total = 0; 3 * total < data.totals.length; total++) {
      this.totalsOf[data.totals[3 * total + 1]].push(total);
      this.first[total + 1] = this.first[total] + data.totals[3 * total + 2];
    }
    this.weight = this.moments.sum(0, this.moments.count, WEIGHT, ALWAYS);
    this.sampleWeight = data.samples > 0 ? this.weight / data.samples : data.sampleWeight ?? 0;
  }

  readNodes() {
    const { nodes } = this.data;
    const path = [-1];
    for (let node = 0; node < this.count; node++) {
      this.parent[node] = path[nodes[3 * node]];
      path[nodes[3 * node] + 1] = node;
      this.func[node] = nodes[3 * node + 1];
      this.end[node] = node + 1;
    }
    for (let node = this.count - 1; node > 0; node--) {
      this.end[this.parent[node]] = Math.max(this.end[this.parent[node]], this.end[node]);
    }
  }

  /** @param {number} node */
  funcOf(node) {
    return this.funcs[this.func[node]];
  }

  /** @param {number} total */
  leafOf(total) {
    return this.data.totals[3 * total];
  }

  /** @param {number} node */
  childrenOf(node) {
    const children = [];
    for (let child = node + 1; child < this.end[node]; child = this.end[child]) children.push(child);
    return children;
  }

  /**
   * @param {number} total
   * @param {number} field
   * @param {Stretch} ticks
   */
  sumOf(total, field, ticks) {
    return this.moments.sum(this.first[total], this.first[total + 1], field, ticks);
  }

  /**
   * Return, for each node, whether it or one of its callers is chosen.
   * @param {(func: Func) => boolean} isChosen
   */
  passing(isChosen) {
    const chosen = Uint8Array.from(this.funcs, (func) => Number(isChosen(func)));
    const passes = new Uint8Array(this.count);
    for (let node = 1; node < this.count; node++) passes[node] = passes[this.parent[node]] | chosen[this.func[node]];
    return passes;
  }

  /**
   * Return the stacks that THREADS have in STRETCH, or at all times.
   * @param {number[]} threads
   * @param {Stretch | null} stretch
   */
  select(threads, stretch) {
    const ticks = ticksOf(this.times, stretch);
    const self = new Float64Array(this.count);
    let samples = 0;
    for (const thread of threads) {
      for (const total of this.totalsOf[thread]) {
        const weight = this.sumOf(total, WEIGHT, ticks);
        if (weight === 0) continue;
        self[this.leafOf(total)] += weight;
        samples += this.sumOf(total, SAMPLES, ticks);
      }
    }
    const stacks = new Stacks(this, self);
    return { stacks, samples, ticks, ...this.losses(ticks, stacks.weight) };
  }

  /**
   * Return the records that were lost in TICKS, and the weight that is missing beside WEIGHT there.
   * What has no times goes with the weight.
   * @param {Stretch} ticks
   * @param {number} weight
   */
  losses(ticks, weight) {
    const { lost, lostWeight } = this.data;
    if (ticks === ALWAYS) return { lost, lostWeight };
    const [gap] = this.gaps;
    const all = gap.sum(0, gap.count, WEIGHT, ALWAYS);
    const share = all > 0 ? gap.sum(0, gap.count, WEIGHT, ticks) / all : 1;
    const timed = Math.min(lostWeight, lost * this.sampleWeight);
    return { lost: Math.round(lost * share), lostWeight: timed * share + ((lostWeight - timed) * weight) / (this.weight || 1) };
  }
}

/** @typedef {ReturnType<Run["select"]>} Selected */
