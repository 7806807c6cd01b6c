/* The axis of time, and choosing a stretch of it.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global Charts, FIRST_STATE, LONGEST_LABEL, element, figure, hideTip, parseStretch, part, period, refuseStretch, remembering, showTip, stretchOf, swatch, ticksOf */
/* exported Timeline */
"use strict";

const OVERVIEW_HEIGHT = 32;

/** In pixels: the least between two numbers on the axis, and the most that a click may move. */
const AXIS_STEP = 70;
const CLICK_SLACK = 3;

/** The most functions that the details of a moment list. */
const TIP_ROWS = 4;

class Timeline {
  /**
   * @param {Times} times
   * @param {Tracks} tracks
   * @param {Change} change
   */
  constructor(times, tracks, change) {
    this.times = times;
    this.tracks = tracks;
    this.change = change;
    this.everyone = tracks.threads.choose([], false).chosen;
    /** @type {State} */
    this.state = FIRST_STATE;
    /** @type {Stretch} The ticks in sight. */
    this.sight = [0, 1];
    /** @type {{x: number, hasMoved: boolean, before: Stretch | null} | null} */
    this.drag = null;
    this.chartsOf = remembering((/** @type {ConstructorParameters<typeof Charts>} */ ...values) => new Charts(...values));
    this.field = /** @type {HTMLInputElement} */ (part("stretch"));
    this.listen();
  }

  listen() {
    const area = part("timeline");
    area.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || !(event.target instanceof Element && event.target.closest(".lane"))) return;
      this.drag = { x: event.clientX, hasMoved: false, before: this.state.time };
      area.setPointerCapture(event.pointerId);
    });
    area.addEventListener("pointermove", (event) => (this.drag ? this.dragTo(event, "preview") : this.point(event)));
    area.addEventListener("pointerup", (event) => {
      if (this.drag) this.dragTo(event, "step");
      this.drag = null;
    });
    area.addEventListener("pointercancel", () => {
      if (this.drag) this.change({ time: this.drag.before }, "preview");
      this.drag = null;
    });
    area.addEventListener("pointerleave", hideTip);
    part("tracks").addEventListener("scroll", hideTip);
    part("closer").addEventListener("click", () => this.toggleZoom());
    part("farther").addEventListener("click", () => this.change({ view: null }));
    this.field.addEventListener("change", () => this.type());
  }

  /**
   * @param {View} view
   * @param {Colours} colours
   * @param {((func: Func) => boolean) | undefined} isMarked
   */
  show({ state, trackRun, trackMetric }, colours, isMarked) {
    const { times } = this;
    const last = Math.max(1, Math.ceil(times.length / times.tick));
    const [from, to] = ticksOf(times, state.view);
    this.state = state;
    this.sight = from < last && to > 0 ? [Math.max(0, from), Math.min(to, last)] : [0, last];
    const charts = this.chartsOf(trackRun, trackMetric, ...this.sight, part("overview").clientWidth, colours, isMarked);
    const chart = charts.of(this.everyone, OVERVIEW_HEIGHT);
    if (!chart.isConnected) {
      part("overview").replaceChildren(chart);
      this.drawAxis(charts.width);
      const states = [["queued", "starved"], ["blocked", "blocked"]];
      part("states").replaceChildren(...trackMetric.event === "wall" ? states.flatMap(([kind, name]) => [swatch(colours.ofTrack(kind)), name]) : []);
    }

    this.shade(part("range"), state.time);
    this.shade(part("base-range"), state.compare ? state.baseTime : null);
    this.field.placeholder = stretchOf(times, ticksOf(times, state.time)).map((time) => (time / 1e9).toFixed(3)).join("-");
    this.field.value = state.time ? this.field.placeholder : "";
    part("closer").toggleAttribute("disabled", !state.time);
    part("farther").hidden = !state.view;
    return charts;
  }

  /** @param {number} width */
  drawAxis(width) {
    const [from, to] = this.sight.map((tick) => this.times.start + tick * this.times.tick);
    const least = Math.max(((to - from) * AXIS_STEP) / (width || 1), 1e6);
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
    const marks = [];
    for (let time = Math.ceil(from / step) * step; time < to - least / 2; time += step) {
      const mark = element("span", `${(time / 1e9).toFixed(Math.max(0, 9 - Math.floor(Math.log10(step))))} s`);
      mark.style.left = `${(100 * (time - from)) / (to - from)}%`;
      marks.push(mark);
    }
    part("axis").replaceChildren(...marks);
  }

  /**
   * @param {HTMLElement} band
   * @param {Stretch | null} stretch
   */
  shade(band, stretch) {
    const [first, end] = this.sight;
    const [left, right] = ticksOf(this.times, stretch).map((tick) => 100 * Math.max(0, Math.min((tick - first) / (end - first), 1)));
    band.hidden = !stretch || left === right;
    band.style.left = `${left}%`;
    band.style.width = `${right - left}%`;
  }

  /**
   * A drag chooses its stretch, and a click the whole run.
   * @param {PointerEvent} event
   * @param {"preview" | "step"} how
   */
  dragTo(event, how) {
    const { drag, times } = this;
    if (!drag) return;
    drag.hasMoved ||= Math.abs(event.clientX - drag.x) > CLICK_SLACK;
    if (!drag.hasMoved) {
      if (how === "step" && drag.before) this.change({ time: null });
      return;
    }
    const { left, width } = part("overview").getBoundingClientRect();
    const [first, end] = this.sight;
    const ends = [drag.x, event.clientX].map((x) => first + (end - first) * Math.max(0, Math.min((x - left) / width, 1)));
    const from = Math.min(Math.round(Math.min(...ends)), end - 1);
    const to = Math.max(Math.round(Math.max(...ends)), from + 1);
    this.change({ time: [times.start + from * times.tick, times.start + to * times.tick] }, how);
  }

  type() {
    const text = this.field.value.replace(/\s+|s\b/g, "").replaceAll(",", ".").replace("–", "-");
    const time = parseStretch(text);
    if (time || text === "") this.change({ time });
    else part("notice").textContent = refuseStretch(this.field.value);
  }

  /** Have the timeline span the chosen stretch and a little more; or if it does, the whole run. */
  toggleZoom() {
    const { time, view } = this.state;
    const [from, to] = stretchOf(this.times, ticksOf(this.times, time));
    const margin = Math.ceil((to - from) / 4 / this.times.tick) * this.times.tick;
    /** @type {Stretch} */
    const near = [Math.max(0, from - margin), to + margin];
    this.change({ view: !time || String(near) === String(view) ? null : near });
  }

  /**
   * Show what happened at the pointer.
   * @param {PointerEvent} event
   */
  point(event) {
    const lane = event.target instanceof Element ? event.target.closest(".lane") : null;
    const { charts, list } = this.tracks;
    if (!lane || !charts) {
      hideTip();
      return;
    }
    const track = list.port.contains(lane) ? list.itemAt(event)?.track : null;
    const edges = lane.getBoundingClientRect();
    const { ticks, weights } = charts.at(track?.threads ?? this.everyone, event.clientX - edges.left);
    const all = weights.reduce((sum, { weight }) => sum + weight, 0);
    const rows = weights.slice(0, TIP_ROWS).map(({ func, weight }) => [figure(charts.metric, weight, all), func.name.slice(0, LONGEST_LABEL)]);
    showTip(`${track?.id ?? "All threads"}, ${period(stretchOf(this.times, ticks))}: ${charts.metric.event}`, all > 0 ? rows : [["No samples", ""]], edges, event.clientX);
  }
}
