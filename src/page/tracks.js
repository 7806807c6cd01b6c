/* The list of processes and threads, with a chart of each.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global ALWAYS, FIRST_STATE, List, counted, element, part, remembering */
/* exported Tracks */
"use strict";

const TRACK_ROW = 20;

/** Among more threads than this, those are folded away too that were busy for less than that part of the busiest. */
const FEW_THREADS = 8;
const QUIET = 0.01;

/** @typedef {{track: Track, isThread: boolean} | {track: null, folded: number}} Line */

class Tracks {
  /**
   * @param {Threads} threads
   * @param {Change} change
   */
  constructor(threads, change) {
    this.threads = threads;
    /** @type {State} */
    this.state = FIRST_STATE;
    /** @type {Charts | null} */
    this.charts = null;
    this.busyOf = remembering((/** @type {Run} */ run) => {
      const isBlocked = run.func.map((func) => Number(run.funcs[func].kind === "blocked"));
      return threads.isIdle.map((_, thread) => run.weightOf(thread, ALWAYS, isBlocked));
    });
    this.linesOf = remembering(this.arrange.bind(this));
    /** @type {List<Line>} */
    this.list = new List(part("tracks"), TRACK_ROW, (line) => this.render(line), ({ track }, how) => {
      const { task, unfold } = this.state;
      if (how === "arrow") return;
      if (!track) change({ unfold: !unfold }, "amend");
      else change({ task: task.includes(track.id) ? task.filter((id) => id !== track.id) : [...task, track.id] });
    });
  }

  /**
   * Return the lines: the busiest process first, and its threads in the order of their births.
   * @param {number[]} busy For each thread.
   * @param {boolean} unfolds
   * @param {string[]} chosen
   */
  arrange(busy, unfolds, chosen) {
    const { processes, isIdle } = this.threads;
    const least = busy.length > FEW_THREADS ? QUIET * busy.reduce((a, b) => Math.max(a, b), 0) : 0;
    const isQuiet = busy.map((weight, thread) => isIdle[thread] || weight < least);
    /** @type {(track: Track) => boolean} */
    const isShown = (track) => unfolds || chosen.includes(track.id) || track.threads.some((thread) => !isQuiet[thread]) || track.children.some(isShown);
    /** @type {Line[]} */
    const lines = processes
      .filter(isShown)
      .map((process) => ({ process, weight: process.threads.reduce((sum, thread) => sum + busy[thread], 0) }))
      .sort((a, b) => b.weight - a.weight)
      .flatMap(({ process }) => [process, ...process.children.filter(isShown)].map((track) => ({ track, isThread: track !== process })));
    const folded = isQuiet.filter(Boolean).length;
    return folded > 0 ? [...lines, { track: null, folded }] : lines;
  }

  /**
   * @param {View} view
   * @param {Charts | null} charts
   */
  show({ state, trackRun }, charts) {
    this.state = state;
    this.charts = charts;
    const lines = this.linesOf(this.busyOf(trackRun), state.unfold, state.task);
    this.list.port.hidden = this.threads.isIdle.length < 2;
    this.list.show(lines, Math.min(this.list.active, lines.length - 1));
  }

  /** Scroll to the first track that is chosen. */
  reveal() {
    this.list.active = this.list.items.findIndex(({ track }) => track && this.state.task.includes(track.id));
    this.list.reveal();
  }

  /** @param {Line} line */
  render(line) {
    const { task, unfold } = this.state;
    if (!line.track) return element("div.track.fold", element("span.label", `${unfold ? "▴ Fold" : "▸"} ${counted(line.folded, "idle thread")}`));
    const { track, isThread } = line;
    const label = element("span.label", element("span.tick"), element("span.name", track.name), element("small", track.number));
    label.title = track.id;
    const lane = element("div.lane", ...this.charts ? [this.charts.of(track.threads, TRACK_ROW - 3)] : []);
    const row = element(isThread ? "div.track.thread" : "div.track", label, lane);
    row.ariaSelected = String(task.includes(track.id));
    row.classList.toggle("left-out", task.length > 0 && !task.some((id) => this.threads.byId.get(id)?.threads.includes(track.threads[0]) || track.children.some((child) => child.id === id)));
    return row;
  }
}
