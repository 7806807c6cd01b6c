/* The flame graph's figures: stacks, grouped into frames on demand.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* exported Stacks, Frame */
"use strict";

/**
 * @typedef {object} Run One profile, as flamegraph.c writes it.
 * @property {number} samples Zero too if the profile does not tell.
 * @property {number} lost
 * @property {number} lostWeight About what lost and throttled samples would have added.
 * @property {number} seconds How long it ran, or zero.
 * @property {number} [sampleWeight] What one sample weighs, if SAMPLES cannot tell.
 * @property {boolean} marksCuts Whether it tells which stacks are not whole.
 * @property {number} unit What the weights in NODES are multiples of.
 * @property {[string, string][]} objects The kind and path of each.
 * @property {[string, number, string][]} functions Name, object and source.
 * @property {number[]} nodes The depth, function and self weight of each,
 *   parents first.  Depth 0 is the top, and 1 a process or thread.
 *
 * @typedef {object} Metric
 * @property {string} event
 * @property {string} eventUnit What weights are, such as bytes, unless time or events.
 * @property {boolean} isTime Whether weights are nanoseconds.
 * @property {Run[]} runs The profile, then any baseline.
 *
 * @typedef {Metric & {others?: Metric[]}} Data The metric to show first, and any more.
 *
 * @typedef {object} Func
 * @property {string} name
 * @property {string} kind
 * @property {string} path
 * @property {string} source
 * @property {number} key Equal for those that share a frame.
 */

/**
 * Return the kind of a frame that says what a thread was doing.
 * @param {string} name
 */
function stateKind(name) {
  if (name.startsWith("[blocked") || name === "[stopped]") return "blocked";
  return name === "[waiting for a CPU]" ? "queued" : "unsampled";
}

/** The nodes of all runs, end to end, each followed by its descendants. */
class Stacks {
  /** @param {Run[]} runs */
  constructor(runs) {
    const count = runs.reduce((sum, run) => sum + run.nodes.length / 3, 0);
    this.func = new Int32Array(count);
    this.parent = new Int32Array(count);
    /** The first node that is no descendant. */
    this.end = new Int32Array(count);
    this.self = new Float64Array(count);
    this.total = new Float64Array(count);
    /** @type {Func[]} */
    this.funcs = [];
    /** @type {number[]} The top of each run. */
    this.tops = [];
    /** @type {Map<string, number>} */
    this.keys = new Map();
    runs.forEach((run) => this.add(run, runs.length === 1));
    if (runs.length > 1) this.pairTasks();
  }

  /**
   * @param {Run} run
   * @param {boolean} byPath Whether objects keep functions apart.  Those of two builds have other paths.
   */
  add(run, byPath) {
    const firstFunc = this.funcs.length;
    for (const [name, object, source] of run.functions) {
      const [objectKind, path] = run.objects[object];
      const kind = objectKind === "state" ? stateKind(name) : objectKind;
      const text = [kind === "kernel" || kind === "task" ? kind : "", byPath ? path : "", name].join("\n");
      const key = this.keys.get(text) ?? this.keys.size;
      this.keys.set(text, key);
      this.funcs.push({ name, kind, path, source, key });
    }

    const top = this.tops.length === 0 ? 0 : this.end[0];
    const path = [-1];
    let node = top;
    this.tops.push(top);
    for (let at = 0; at < run.nodes.length; at += 3, node++) {
      this.parent[node] = path[run.nodes[at]];
      path[run.nodes[at] + 1] = node;
      this.func[node] = firstFunc + run.nodes[at + 1];
      this.self[node] = this.total[node] = run.nodes[at + 2] * run.unit;
      this.end[node] = node + 1;
    }
    while (--node > top) {
      const parent = this.parent[node];
      this.total[parent] += this.total[node];
      this.end[parent] = Math.max(this.end[parent], this.end[node]);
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

  /** Builds to be compared often have two names, so if each run has just one
      task that the other lacks, take those for the same. */
  pairTasks() {
    const tasks = this.tops.map((top) => this.childrenOf(top).map((node) => this.funcOf(node)));
    const [now, before] = tasks.map((own, run) => {
      const others = new Set(tasks[1 - run].map((task) => task.key));
      return own.filter((task) => !others.has(task.key));
    });
    if (now.length === 1 && before.length === 1) before[0].key = now[0].key;
  }

  /**
   * Return the weight of RUN's stacks that have a chosen function, each once.
   * @param {number} run
   * @param {(func: Func) => boolean} isChosen
   */
  weightWith(run, isChosen) {
    const chosen = Uint8Array.from(this.funcs, (func) => Number(isChosen(func)));
    const top = this.tops[run];
    let sum = 0;
    for (let node = top + 1; node < this.end[top];) {
      if (chosen[this.func[node]]) {
        sum += this.total[node];
        node = this.end[node];
      } else {
        node++;
      }
    }
    return sum;
  }

  /** Return the weight of the profile's states that stand right under their task. */
  weightWithoutStack() {
    const outermost = this.childrenOf(0).flatMap((task) => this.childrenOf(task));
    return outermost.reduce((sum, node) => sum + (["blocked", "queued", "unsampled"].includes(this.funcOf(node).kind) ? this.total[node] : 0), 0);
  }

  /** Return the weight of the baseline's stacks that the profile lacks. */
  weightGone() {
    let sum = 0;
    const pending = [[this.tops[1], 0]];
    for (let pair; (pair = pending.pop());) {
      const kept = new Map(this.childrenOf(pair[1]).map((node) => [this.funcOf(node).key, node]));
      for (const child of this.childrenOf(pair[0])) {
        const twin = kept.get(this.funcOf(child).key);
        if (twin === undefined) sum += this.total[child];
        else pending.push([child, twin]);
      }
    }
    return sum;
  }
}

/** A box of the graph.  Only those that get drawn ever find their children,
    which is what keeps a large profile quick. */
class Frame {
  /**
   * @param {Stacks} stacks
   * @param {Frame | null} parent
   * @param {Func} func
   * @param {boolean} showsCallers Whether children are callers, not callees.
   */
  constructor(stacks, parent, func, showsCallers) {
    this.stacks = stacks;
    this.parent = parent;
    this.func = func;
    this.showsCallers = showsCallers;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    /** These two have a weight for each run. */
    this.total = [0, 0];
    this.self = [0, 0];
    /** @type {number[]} Pairs of a node and the weight that it brings. */
    this.members = [];
    /** @type {Frame[] | null} */
    this.found = null;
  }

  /**
   * @param {Stacks} stacks
   * @param {boolean} showsCallers
   */
  static top(stacks, showsCallers) {
    const top = new Frame(stacks, null, stacks.funcOf(0), showsCallers);
    for (const node of stacks.tops) top.take(node, stacks.total[node]);
    return top;
  }

  /**
   * @param {number} node
   * @param {number} weight
   */
  take(node, weight) {
    const run = node < this.stacks.end[0] ? 0 : 1;
    this.members.push(node, weight);
    this.total[run] += weight;
    if (!this.showsCallers || this.depth === 1) this.self[run] += this.stacks.self[node];
  }

  /** Callees are in the order of their names, so that two graphs look alike;
      callers by weight, so that the top row ranks the functions. */
  children() {
    if (this.found) return this.found;
    const stacks = this.stacks;
    /** @type {Map<number, Frame>} */
    const byKey = new Map();
    /** @type {(node: number, weight: number) => void} */
    const give = (node, weight) => {
      const func = stacks.funcOf(node);
      let child = byKey.get(func.key);
      if (!child) byKey.set(func.key, (child = new Frame(stacks, this, func, this.showsCallers)));
      child.take(node, weight);
    };

    for (let at = 0; at < this.members.length; at += 2) {
      const node = this.members[at];
      if (!this.showsCallers) {
        for (const child of stacks.childrenOf(node)) give(child, stacks.total[child]);
      } else if (this.depth === 0) {
        for (let leaf = node; leaf < stacks.end[node]; leaf++) if (stacks.self[leaf] > 0) give(leaf, stacks.self[leaf]);
      } else if (stacks.parent[stacks.parent[node]] >= 0) {
        give(stacks.parent[node], this.members[at + 1]);
      }
    }
    this.members = [];
    this.found = [...byKey.values()].sort((a, b) =>
      (this.showsCallers ? b.total[0] - a.total[0] : 0) || Number(a.func.name > b.func.name) - Number(a.func.name < b.func.name));
    return this.found;
  }

  /** Return the frames from the top down to this one. */
  path() {
    const frames = [];
    for (let frame = /** @type {Frame | null} */ (this); frame; frame = frame.parent) frames.push(frame);
    return frames.reverse();
  }
}
