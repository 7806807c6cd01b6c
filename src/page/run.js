/* The call tree of one metric, and its weights for a selection.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global ALWAYS, Moments, Stacks, ticksOf */
/* exported Run, STATE_KINDS */
"use strict";

/**
 * @typedef {object} Func
 * @property {string} name
 * @property {string} kind
 * @property {string} path
 * @property {string} source
 * @property {string} symbol Its linkage name, if it has namesakes.
 * @property {number} key Equal for those that share a frame.
 * @property {number} row Equal for those that share a row of the table.
 */

const STATE_KINDS = ["blocked", "queued", "system", "unsampled"];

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
    this.filter = recording.filter;
    /** @type {Func[]} */
    this.funcs = data.functions.map(([name, object, source, symbol = ""]) => {
      const [objectKind, path] = data.objects[object];
      const kind = objectKind === "state" ? stateKind(name) : objectKind;
      return { name, kind, path, source, symbol, key: keyOf(kind, path, name), row: -1 };
    });
    this.kinds = new Set(this.funcs.map((func) => func.kind));

    this.count = data.nodes.length / 3;
    this.func = new Int32Array(this.count);
    this.parent = new Int32Array(this.count);
    /** The first node that is no descendant. */
    this.end = new Int32Array(this.count);
    this.readNodes();

    this.moments = new Moments(data.moments, data.totals, recording.threads.length);
    this.gaps = (this.times?.gaps ?? []).map((numbers) => new Moments(numbers));
    /** Groups of nodes: each by itself, and all in one. */
    this.singly = this.func.map((_, node) => node);
    this.together = new Int32Array(this.count);
    this.weight = data.unit * data.nodes.reduce((sum, number, at) => (at % 3 === 2 ? sum + number : sum), 0);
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

  /** @param {number} node */
  childrenOf(node) {
    const children = [];
    for (let child = node + 1; child < this.end[node]; child = this.end[child]) children.push(child);
    return children;
  }

  /**
   * Return the weight that THREAD has in some TICKS, in the nodes of group 0 among two GROUPS.
   * @param {number} thread
   * @param {Stretch} ticks
   */
  weightOf(thread, ticks, groups = this.together, moments = this.moments) {
    const sums = new Float64Array(2);
    moments.gather(thread, ticks, groups, sums);
    return sums[0];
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
    const samples = threads.reduce((sum, thread) => sum + this.moments.gather(thread, ticks, this.singly, self), 0);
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
    const [inside, all] = [ticks, ALWAYS].map((some) => this.weightOf(0, some, this.together, this.gaps[0]));
    const share = all > 0 ? inside / all : 1;
    const timed = Math.min(lostWeight, lost * this.sampleWeight);
    return { lost: Math.round(lost * share), lostWeight: timed * share + ((lostWeight - timed) * weight) / (this.weight || 1) };
  }
}

/** @typedef {ReturnType<Run["select"]>} Selected */
