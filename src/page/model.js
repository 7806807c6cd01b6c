/* From a state to the figures that it shows.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global Comparison, Frame, Functions, Run, Threads, remembering, renamedPair */
/* exported Model */
"use strict";

/** Each stage is worked out again only when what it depends on has changed. */
class Model {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.metrics = [data, ...data.others ?? []];
    this.threads = data.recordings.map((recording) => new Threads(recording, data.recordings[0]));
    this.times = data.recordings[0].times;
    /** @type {Map<string, number>} */
    this.keys = new Map();
    /** @type {Map<Metric, {runs: Run[], functions: Functions}>} */
    this.loaded = new Map();

    this.selections = [0, 1].map(() => remembering(Model.select));
    this.sidesOf = remembering((/** @type {Stacks} */ now, /** @type {Stacks | undefined} */ before) => (before ? [now, before] : [now]));
    this.calleeTop = remembering((/** @type {Stacks[]} */ sides) => Frame.top(sides, false, "all"));
    this.callerTop = remembering((/** @type {Frame} */ zoom) => Frame.top(zoom.stacks(), true, zoom.parent ? `all in ${zoom.func.name}` : "all"));
    this.stacksOf = remembering((/** @type {Frame} */ zoom) => zoom.stacks());
  }

  /** @param {Metric} metric */
  load(metric) {
    const known = this.loaded.get(metric);
    if (known) return known;

    // The objects of two builds have other paths.
    const byPath = this.data.recordings.length === 1;
    const runs = metric.runs.map((run, index) => new Run(run, this.data.recordings[index], (kind, path, name) => {
      const text = [kind === "kernel" || kind === "task" ? kind : "", byPath ? path : "", name].join("\n");
      const key = this.keys.get(text) ?? this.keys.size;
      this.keys.set(text, key);
      return key;
    }));
    if (runs.length > 1) {
      const tasks = runs.map((run) => run.childrenOf(0).map((node) => run.funcOf(node)));
      const pair = renamedPair(tasks.map((funcs) => funcs.map((func) => func.name)));
      const [now, before] = tasks.map((funcs, index) => funcs.find((func) => func.name === pair[index]));
      if (now && before) before.key = now.key;
    }
    const loaded = { runs, functions: new Functions(runs) };
    this.loaded.set(metric, loaded);
    return loaded;
  }

  /**
   * @param {Run} run
   * @param {Threads} threads
   * @param {string[]} ids
   * @param {boolean} withIdle
   * @param {Stretch | null} stretch
   */
  static select(run, threads, ids, withIdle, stretch) {
    const { chosen, leftOut } = threads.choose(ids, withIdle);
    const selected = run.select(chosen, stretch);
    const idle = leftOut.map((thread) => run.weightOf(thread, selected.ticks));
    return { ...selected, hasIdle: chosen.some((thread) => threads.isIdle[thread]), idle: idle.filter((weight) => weight > 0) };
  }

  /** @param {string} name As for --metric. */
  metricCalled(name) {
    return this.metrics.find(({ event }) => event === name || (name === "cpu" && event.endsWith("-clock")));
  }

  /** @param {State} state */
  view(state) {
    const metric = this.metricCalled(state.metric) ?? this.metrics[0];
    const { runs, functions } = this.load(metric);
    const withIdle = state.idle !== this.data.showsIdle;
    const selected = [this.selections[0](runs[0], this.threads[0], state.task, withIdle, state.time)];
    if (state.compare) selected.push(this.selections[1](runs[0], this.threads[0], state.baseTask, withIdle, state.baseTime));
    else if (runs[1]) selected.push(this.selections[1](runs[1], this.threads[1], state.task, withIdle, state.time));

    const sides = this.sidesOf(selected[0].stacks, selected[1]?.stacks);
    const side = Number(state.before && sides.length > 1);
    const callees = this.calleeTop(sides).follow(state.zoom, side);
    const zoom = state.callers ? this.callerTop(callees).follow(state.callerZoom, side) : callees;

    // Only the metric wall tells when a thread waited.
    const wall = metric.isTime ? this.metrics.find(({ event, isTime }) => isTime && event === "wall") : undefined;
    return {
      state,
      metric,
      functions,
      withIdle,
      /** Whether a stretch or some tracks are chosen. */
      isNarrowed: state.time !== null || state.task.length > 0,
      /** What is shown, and then any baseline; and the one of those that gives the widths. */
      selected,
      side,
      comparison: selected.length > 1 ? new Comparison(metric, selected, state.share) : null,
      /** The frame that fills the width; the one among callees that it is in; and its stacks. */
      zoom,
      callees,
      isZoomed: Boolean(callees.parent ?? zoom.parent),
      /** The first step of the zoom that the selection lacks, if any. */
      missing: state.zoom[callees.depth] ?? (state.callers ? state.callerZoom[zoom.depth] : undefined),
      zoomed: this.stacksOf(zoom),
      /** The row of the chosen function, or -1. */
      row: state.function ? functions.find(state.function) : -1,
      /** What the tracks show. */
      trackMetric: wall ?? metric,
      trackRun: this.load(wall ?? metric).runs[0],
    };
  }
}

/** @typedef {ReturnType<Model["view"]>} View */
