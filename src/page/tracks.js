/* The list of processes and threads, with a chart of each.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global ALWAYS, FIRST_STATE, List, counted, element, part, percent, remembering */
/* exported Tracks */
"use strict";

const TRACK_ROW = 20;

/** Among more threads than this, those are folded away too that were busy for less than that part of the busiest. */
const FEW_THREADS = 8;
const QUIET = 0.01;

/** @typedef {{track: Track, isThread: boolean, isFold?: boolean, share: number}} Line SHARE is of the time that all were busy. */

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
    this.list = new List(part("tracks"), TRACK_ROW, (line) => this.render(line), ({ track, isFold }, how) => {
      const { task, unfold } = this.state;
      if (how === "arrow") return;
      if (isFold) change({ unfold: !unfold }, "amend");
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
    const all = busy.reduce((a, b) => a + b, 0) || 1;
    /** @type {(track: Track, isThread: boolean) => Line} */
    const lineOf = (track, isThread) => ({ track, isThread, share: track.threads.reduce((sum, thread) => sum + busy[thread], 0) / all });
    const lines = processes
      .filter(isShown)
      .map((process) => lineOf(process, false))
      .sort((a, b) => b.share - a.share)
      .flatMap((line) => [line, ...line.track.children.filter(isShown).map((track) => lineOf(track, true))]);

    const threads = [...isQuiet.keys()].filter((thread) => isQuiet[thread]);
    const idle = threads.filter((thread) => isIdle[thread]).length;
    const name = idle === threads.length ? counted(idle, "idle thread") : counted(threads.length, "minor thread");
    const fold = { ...lineOf({ id: name, name, number: "", threads, children: [] }, false), isFold: true };
    return threads.length > 0 ? [...lines, fold] : lines;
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
    this.list.active = this.list.items.findIndex(({ track }) => this.state.task.includes(track.id));
    this.list.reveal();
  }

  /** @param {Line} line */
  render(line) {
    const { task, unfold } = this.state;
    const { track, isThread, isFold, share } = line;
    const lane = element("div.lane", this.charts?.of(track.threads, TRACK_ROW - 3) ?? element("span.share", percent(share, 1)));
    lane.style.setProperty("--share", `${100 * share}%`);
    if (isFold) return element("div.track.fold", element("span.label", `${unfold ? "▴ Fold" : "▸"} ${track.name}`, element("small", share > 0 ? percent(share, 1) : "")), lane);
    const label = element("span.label", element("span.tick"), element("span.name", track.name), element("small", track.number));
    label.title = track.id;
    const row = element(isThread ? "div.track.thread" : "div.track", label, lane);
    row.ariaSelected = String(task.includes(track.id));
    row.classList.toggle("left-out", task.length > 0 && !task.some((id) => this.threads.byId.get(id)?.threads.includes(track.threads[0]) || track.children.some((child) => child.id === id)));
    return row;
  }
}
