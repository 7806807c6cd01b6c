/* Figures over time.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* exported ALWAYS, Moments, stretchOf, ticksOf */
"use strict";

/** @type {Stretch} */
const ALWAYS = [0, Infinity];

/** The parts of a run by which a thread's moments are sorted. */
const ERAS = 64;

/** Each moment is a figure of one node, spread evenly over some ticks.  Those of a thread lie together. */
class Moments {
  /**
   * @param {number[]} numbers For each, twice its distance from the one before; plus one if
   *   its ticks, samples and weight follow, as they differ from that one's.
   * @param {number[]} totals As in RunData.  Moments beyond these are of node 0 and the last thread.
   * @param {number} threads
   */
  constructor(numbers, totals = [], threads = 1) {
    this.numbers = numbers;
    const tick = (this.tick = new Float64Array(numbers.length));
    /** Where in NUMBERS its ticks, samples and weight are. */
    const figure = (this.figure = new Int32Array(numbers.length));
    let count = 0;
    for (let at = 0, now = 0, last = 0; at < numbers.length; count++) {
      const head = numbers[at++];
      if (head % 2 !== 0) at = (last = at) + 3;
      tick[count] = now += Math.floor(head / 2);
      figure[count] = last;
    }
    this.count = count;

    const node = (this.node = new Int32Array(count));
    /** For each thread its first moment, and then their end. */
    const first = (this.first = new Int32Array(threads + 1).fill(count, 1));
    for (let at = 0, index = 0, thread = 0; at < totals.length; at += 3) {
      while (thread < totals[at + 1]) first[++thread] = index;
      for (const end = index + totals[at + 2]; index < end; index++) node[index] = totals[at];
    }
    this.sortRoughly();
  }

  /** A pass over the moments takes a third of the time if those that it picks lie together. */
  sortRoughly() {
    const { tick, figure, node, first, count } = this;
    let last = 0;
    for (let index = 0; index < count; index++) last = Math.max(last, tick[index]);
    const scale = ERAS / (last + 1);
    const [ticks, figures, nodes] = [new Float64Array(count), new Int32Array(count), new Int32Array(count)];
    const places = new Int32Array(ERAS + 1);
    for (let thread = 0; thread + 1 < first.length; thread++) {
      const end = first[thread + 1];
      places.fill(0)[0] = first[thread];
      for (let index = first[thread]; index < end; index++) places[Math.floor(tick[index] * scale) + 1]++;
      for (let era = 0; era < ERAS; era++) places[era + 1] += places[era];
      for (let index = first[thread]; index < end; index++) {
        const place = places[Math.floor(tick[index] * scale)]++;
        ticks[place] = tick[index];
        figures[place] = figure[index];
        nodes[place] = node[index];
      }
    }
    Object.assign(this, { tick: ticks, figure: figures, node: nodes });
  }

  /**
   * Add the weights that THREAD has in some TICKS to SUMS, each to the group of its node, and return
   * their samples.  It rounds as --time does.
   * @param {number} thread
   * @param {Stretch} ticks
   * @param {Int32Array} groups
   * @param {Float64Array} sums
   */
  gather(thread, ticks, groups, sums) {
    const { numbers, tick, figure, node } = this;
    const [start, stop] = ticks;
    let samples = 0;
    for (let index = this.first[thread], end = this.first[thread + 1]; index < end; index++) {
      const from = start - tick[index];
      const to = stop - tick[index];
      const at = figure[index];
      const whole = numbers[at];
      if (to <= 0 || from >= whole) continue;
      samples += whole === 1 ? numbers[at + 1] : partOf(numbers[at + 1], from / whole, to / whole);
      sums[groups[node[index]]] += whole === 1 ? numbers[at + 2] : partOf(numbers[at + 2], from / whole, to / whole);
    }
    return samples;
  }

  /**
   * Add the weights of THREAD to the LAYERS that GROUPS gives their nodes.  The bins of those start
   * at the tick FROM, and have SIZE ticks.
   * @param {number} thread
   * @param {Int32Array} groups
   * @param {Float32Array[]} layers
   * @param {number} from
   * @param {number} size
   */
  spread(thread, groups, layers, from, size) {
    const { numbers, tick, figure, node } = this;
    const limit = layers[0].length * size;
    for (let index = this.first[thread], end = this.first[thread + 1]; index < end; index++) {
      const bins = layers[groups[node[index]]];
      const ticks = numbers[figure[index]];
      const rate = numbers[figure[index] + 2] / ticks;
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
 * Return what lies of AMOUNT between two parts of it.
 * @param {number} amount
 * @param {number} from
 * @param {number} to
 */
function partOf(amount, from, to) {
  return Math.round(amount * Math.min(to, 1)) - Math.round(amount * Math.max(from, 0));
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
