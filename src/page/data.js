/* What flamegraph.c and tracks.c put in the page.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* exported ALWAYS, Moments, SAMPLES, WEIGHT, stretchOf, ticksOf */
"use strict";

/**
 * @typedef {object} RunData One metric of one profile.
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
 * @property {number[]} totals The node, the thread and the number of moments of each.
 * @property {number[]} moments Theirs, as Moments takes them.  Without times, all are in tick 0.
 *
 * @typedef {object} Metric
 * @property {string} event
 * @property {string} eventUnit What weights are, such as bytes, unless time or events.
 * @property {boolean} isTime Whether weights are nanoseconds.
 * @property {RunData[]} runs The profile, then any baseline.
 *
 * @typedef {object} Times In nanoseconds.
 * @property {number} tick
 * @property {number} start The time of tick 0.
 * @property {number} length
 * @property {number[][]} gaps The moments of lost records, of throttling, and of pauses.
 *
 * @typedef {object} Recording What the metrics of a profile share.
 * @property {[number, string, string, number, number, number, boolean][]} threads The number and
 *   name of its process, its own name, pid, tid, rank or -1, and whether it never ran.
 * @property {[string, boolean][]} account Each sentence, and whether it is a warning.
 * @property {Times} [times]
 *
 * @typedef {Metric & {others?: Metric[], showsIdle: boolean, byThread: boolean, recordings: Recording[]}} Data
 *   The metric to show first, and any more; and whether --idle-threads and --threads were given.
 *
 * @typedef {[number, number]} Stretch From and to, in nanoseconds unless it is said to be in ticks.
 */

/** @type {Stretch} */
const ALWAYS = [0, Infinity];

/** Where a moment's numbers lie after its entry in FIGURE. */
const TICKS = 0;
const SAMPLES = 1;
const WEIGHT = 2;

/** Figures, each spread evenly over some ticks. */
class Moments {
  /** @param {number[]} numbers For each, twice its distance from the one before; plus one if
      its ticks, samples and weight follow, as they differ from that one's. */
  constructor(numbers) {
    this.numbers = numbers;
    this.tick = new Float64Array(numbers.length);
    this.figure = new Int32Array(numbers.length);
    let count = 0;
    for (let at = 0, tick = 0, figure = 0; at < numbers.length; count++) {
      const head = numbers[at++];
      if (head % 2 !== 0) at = (figure = at) + 3;
      this.tick[count] = tick += Math.floor(head / 2);
      this.figure[count] = figure;
    }
    this.count = count;
  }

  /**
   * Return the sum of a FIELD of the moments from FIRST to END, as far as they lie in some TICKS.
   * It rounds as --time does.
   * @param {number} first
   * @param {number} end
   * @param {number} field
   * @param {Stretch} ticks
   */
  sum(first, end, field, ticks) {
    const { numbers, tick, figure } = this;
    let sum = 0;
    for (let index = first; index < end; index++) {
      const from = ticks[0] - tick[index];
      const to = ticks[1] - tick[index];
      const whole = numbers[figure[index] + TICKS];
      if (to <= 0 || from >= whole) continue;
      const amount = numbers[figure[index] + field];
      sum += (to >= whole ? amount : Math.round(amount * (to / whole))) - (from <= 0 ? 0 : Math.round(amount * (from / whole)));
    }
    return sum;
  }

  /**
   * Add the weights of the moments from FIRST to END to BINS, which start at the tick FROM and have SIZE ticks.
   * @param {number} first
   * @param {number} end
   * @param {Float32Array} bins
   * @param {number} from
   * @param {number} size
   */
  spread(first, end, bins, from, size) {
    const { numbers, tick, figure } = this;
    const limit = bins.length * size;
    for (let index = first; index < end; index++) {
      const ticks = numbers[figure[index] + TICKS];
      const rate = numbers[figure[index] + WEIGHT] / ticks;
      const to = Math.min(tick[index] - from + ticks, limit);
      for (let at = Math.max(tick[index] - from, 0); at < to;) {
        const bin = Math.floor(at / size);
        const next = Math.min((bin + 1) * size, to);
        bins[bin] += rate * (next - at);
        at = next;
      }
    }
  }
}

/**
 * Return the ticks that STRETCH comes to, as --time has it.
 * @param {Times | undefined} times
 * @param {Stretch | null} stretch
 * @returns {Stretch}
 */
function ticksOf(times, stretch) {
  if (!times || !stretch) return ALWAYS;
  const [from, to] = stretch.map((time) => (time - times.start < times.length ? Math.round : Math.ceil)((time - times.start) / times.tick));
  const middle = Math.floor(((stretch[0] + stretch[1]) / 2 - times.start) / times.tick);
  return from < to ? [from, to] : [middle, middle + 1];
}

/**
 * Return the part of the run that these TICKS are.
 * @param {Times} times
 * @param {Stretch} ticks
 * @returns {Stretch}
 */
function stretchOf(times, ticks) {
  const [from, to] = ticks.map((tick) => times.start + Math.max(0, Math.min(tick * times.tick, times.length)));
  return [from, to];
}
