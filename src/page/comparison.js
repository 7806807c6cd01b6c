/* What has changed since a baseline, and whether that is more than chance.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global amount, bareAmount, percent */
/* exported Comparison */
"use strict";

/** A change within so many standard deviations is noise, as in the report. */
const NOISE = 3;

class Comparison {
  /**
   * @param {Metric} metric
   * @param {Selected[]} selected What is shown, and the baseline.
   * @param {boolean} byShare Whether shares of those are compared, whatever the zoom.
   */
  constructor(metric, selected, byShare) {
    const wholes = selected.map(({ stacks }) => stacks.weight);
    this.metric = metric;
    this.selected = selected;
    this.wholes = wholes;
    this.byShare = byShare;
    /** What the baseline's weights are multiplied by. */
    this.scale = byShare && wholes[0] > 0 && wholes[1] > 0 ? wholes[0] / wholes[1] : 1;
  }

  /** @param {number[]} weights Of each side. */
  difference(weights) {
    return weights[0] - weights[1] * this.scale;
  }

  /**
   * Return what could explain a change other than the program, or "".  Samples are
   * lost in bursts, so all of them may have been of one frame.
   * @param {number[]} weights
   */
  doubt(weights) {
    const { scale } = this;
    const [now, before] = this.selected;
    const variance = weights[0] * now.stacks.run.sampleWeight + weights[1] * before.stacks.run.sampleWeight * scale * scale;
    const excess = Math.abs(this.difference(weights)) - NOISE * Math.sqrt(variance);
    if (excess <= 0) return "within sampling noise";
    const lost = this.difference(weights) < 0 ? now.lostWeight : before.lostWeight * scale;
    return excess <= lost ? "which lost samples could explain" : "";
  }

  /**
   * Return from -1, for gone, to 1, for new; 0 if it is in doubt.
   * @param {number[]} weights
   */
  change(weights) {
    return this.doubt(weights) ? 0 : this.difference(weights) / Math.max(weights[0], weights[1] * this.scale);
  }

  /**
   * Return the change for a column: in points of a share, or else in the metric's unit.
   * @param {number[]} weights
   */
  cell(weights) {
    const [now, before] = weights.map((weight, side) => (this.byShare ? (100 * weight) / (this.wholes[side] || 1) : weight));
    const size = Math.abs(now - before);
    return (now < before ? "−" : "+") + (this.byShare ? size.toFixed(size < 1 ? 2 : 1) : bareAmount(this.metric, size).replace("<0.001", "0.000"));
  }

  /**
   * Return in words the change that gives the colour.
   * @param {number[]} weights
   */
  describe(weights) {
    const [now, before] = weights;
    const sign = now < before ? "−" : "+";
    const size = Math.abs(now - before);
    const change = this.byShare
      ? `${this.cell(weights)} points of share`
      : `${sign}${amount(this.metric, size)} (${before > 0 ? sign + percent(size, before) : "new"})`;
    return [change, this.doubt(weights)].filter(Boolean).join(", ");
  }
}
