/* What flamegraph.c and tracks.c put in the page.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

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
 * @property {[string, number, string, string?][]} functions Name, object, source and, among namesakes, linkage name.
 * @property {number[]} nodes The depth, function and self weight of each,
 *   parents first.  Depth 0 is the top, and 1 a process or thread.
 * @property {number[]} totals The node, the thread and the number of moments of each, by thread.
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
 * @property {boolean} isCut Whether --time has left out the rest of the run.
 * @property {number[][]} gaps The moments of lost records, of throttling, and of pauses.
 *
 * @typedef {object} Recording What the metrics of a profile share.
 * @property {[number, string, string, number, number, number, boolean][]} threads The number and
 *   name of its process, its own name, pid, tid, rank or -1, and whether it never ran.
 * @property {[string, boolean][]} account Each sentence, and whether it is a warning.
 * @property {string} [filter] The options that have left out some tasks or stacks.
 * @property {Times} [times]
 *
 * @typedef {Metric & {others?: Metric[], showsIdle: boolean, byThread: boolean, recordings: Recording[]}} Data
 *   The metric to show first, and any more; and whether --idle-threads and --threads were given.
 *
 * @typedef {[number, number]} Stretch From and to, in nanoseconds unless it is said to be in ticks.
 */
