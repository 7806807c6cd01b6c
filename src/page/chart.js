/* Drawing what some threads did over time.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global KINDS, penFor */
/* exported Charts */
"use strict";

/** From the bottom up. */
const LAYERS = ["marked", ...Object.keys(KINDS).filter((kind) => kind !== "blocked"), "marked blocked", "blocked"];

/** In pixels, at the least. */
const BIN_WIDTH = 2;

/** The charts of one run, over one stretch. */
class Charts {
  /**
   * @param {Run} run It has times.
   * @param {Metric} metric
   * @param {number} from In ticks.
   * @param {number} to
   * @param {number} width
   * @param {Colours} colours
   * @param {((func: Func) => boolean) | undefined} isMarked Stacks with such a function stand out.
   */
  constructor(run, metric, from, to, width, colours, isMarked) {
    const tick = run.times?.tick ?? 1;
    this.run = run;
    this.metric = metric;
    this.from = from;
    this.width = width;
    this.colours = colours;
    const passes = isMarked && run.passing(isMarked);
    const layers = run.funcs.map((func) => LAYERS.indexOf(func.kind));
    const marked = run.funcs.map((func) => LAYERS.indexOf(func.kind === "blocked" ? "marked blocked" : "marked"));
    this.layerOf = run.func.map((func, node) => (passes?.[node] ? marked[func] : layers[func]));
    /** The ticks in a bin.  One that is shorter than a sample's period would show gaps that are none. */
    this.size = Math.max(Math.ceil(((to - from) * BIN_WIDTH) / (width || 1)), metric.isTime ? Math.round(run.sampleWeight / tick) : 1, 1);
    this.count = Math.ceil((to - from) / this.size);
    this.binWidth = (width * this.size) / (to - from);
    /** The weight in a bin of a thread that is always running; for events, the most that all threads have. */
    this.full = metric.isTime ? this.size * tick : 0;
    /** @type {Map<number[], HTMLCanvasElement>} */
    this.drawn = new Map();
  }

  /**
   * @param {Moments} moments
   * @param {number[]} threads
   * @param {Int32Array} groups
   * @param {number} count
   */
  layersOf(moments, threads, groups, count) {
    const layers = Array.from({ length: count }, () => new Float32Array(this.count));
    for (const thread of threads) moments.spread(thread, groups, layers, this.from, this.size);
    return layers;
  }

  /**
   * Return the chart of THREADS.  The first that is asked for must be of all.  Where there are several, the
   * height is that of their busiest moment, and being blocked only fills what is left.
   * @param {number[]} threads
   * @param {number} height
   */
  of(threads, height) {
    const known = this.drawn.get(threads);
    if (known) return known;
    const layers = this.layersOf(this.run.moments, threads, this.layerOf, LAYERS.length);
    const busy = new Float32Array(this.count);
    layers.forEach((bins, layer) => !LAYERS[layer].endsWith("blocked") && bins.forEach((weight, bin) => (busy[bin] += weight)));
    const peak = busy.reduce((most, weight) => Math.max(most, weight), 0);
    this.full ||= peak;
    const scale = height / ((threads.length > 1 ? Math.max(peak, this.full) : this.full) || 1);

    const canvas = document.createElement("canvas");
    const paint = penFor(canvas, this.width, height);
    this.paintGap(paint, 2, this.colours.pause, height);
    const tops = new Float32Array(this.count).fill(height);
    layers.forEach((bins, layer) => {
      const colour = this.colours.ofTrack(LAYERS[layer]);
      bins.forEach((weight, bin) => {
        const top = Math.max(0, tops[bin] - weight * scale);
        if (tops[bin] - top >= (tops[bin] === height ? 1e-3 : 0.5)) paint(colour, bin * this.binWidth, Math.min(top, height - 1), (bin + 1) * this.binWidth, tops[bin]);
        tops[bin] = top;
      });
    });
    if (this.drawn.size === 0) for (const gap of [0, 1]) this.paintGap(paint, gap, this.colours.loss, 3);
    this.drawn.set(threads, canvas);
    return canvas;
  }

  /**
   * @param {ReturnType<typeof penFor>} paint
   * @param {number} index
   * @param {string} colour
   * @param {number} height
   */
  paintGap(paint, index, colour, height) {
    const [bins] = this.layersOf(this.run.gaps[index], [0], this.run.together, 1);
    bins.forEach((weight, bin) => weight > 0 && paint(colour, bin * this.binWidth, 0, (bin + 1) * this.binWidth, height));
  }

  /**
   * Return the ticks of the few bins at X, and the weight there of each function that stacks of THREADS end in, the heaviest first.
   * @param {number[]} threads
   * @param {number} x
   */
  at(threads, x) {
    const { run } = this;
    const [first, last] = [x - 1, x + 1].map((edge) => Math.max(0, Math.floor(edge / this.binWidth)));
    /** @type {Stretch} */
    const ticks = [this.from + first * this.size, this.from + (last + 1) * this.size];
    const sums = new Float64Array(run.funcs.length);
    for (const thread of threads) run.moments.gather(thread, ticks, run.func, sums);
    const weights = run.funcs.flatMap((func, index) => (sums[index] > 0 ? [{ func, weight: sums[index] }] : []));
    return { ticks, weights: weights.sort((a, b) => b.weight - a.weight) };
  }
}
