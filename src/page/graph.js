/* Laying out and drawing the flame graph.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global element, part, penFor */
/* exported Graph, LONGEST_LABEL, ROW */
"use strict";

/** Sizes in pixels. */
const ROW = 18;
const NARROWEST_BOX = 0.5;
const NARROWEST_LABEL = 26;
const NARROWEST_MARK = 2;

/** In characters; no screen shows more. */
const LONGEST_LABEL = 400;

/** Rows drawn beyond the window, so that scrolling shows no gaps. */
const SPARE_ROWS = 10;

/**
 * @typedef {{frame: Frame, left: number, width: number, hidesMatch?: boolean}} Box
 * @typedef {{left: number, width: number}} Filler Frames too narrow to draw, which a gap would pass off as self time.
 *
 * @typedef {object} Marks The frames of a search, or else of the chosen function.
 * @property {(func: Func) => boolean} isMarked
 * @property {(frame: Frame) => boolean} holds Whether it or one below it is marked.
 * @property {boolean} isSearch
 *
 * @typedef {object} Scene
 * @property {Frame} zoom It fills the width.
 * @property {number} side Whose weights give the widths.
 * @property {Marks | null} marks
 * @property {Colours} colours
 * @property {Comparison | null} comparison
 */

/** Boxes are painted on a canvas, which copes with any number.  Labels are
    elements, so that the browser's own search and screen readers find them. */
class Graph {
  constructor() {
    /** @type {Scene | null} */
    this.scene = null;
    /** @type {{boxes: Box[], fillers: Filler[], hidden: Filler[]}[]} Each from left to right; HIDDEN are fillers that hold a mark. */
    this.rows = [];
    this.port = part("port");
    this.area = part("graph");
    this.width = 0;
  }

  /** @param {Scene} scene */
  show(scene) {
    const { zoom } = (this.scene = scene);
    const width = (this.width = this.area.clientWidth);
    this.rows = zoom.path().map((frame) => ({ boxes: [{ frame, left: 0, width }], fillers: [], hidden: [] }));
    for (let row = this.rows[zoom.depth]; (row = this.rowBelow(row.boxes, scene)).boxes.length + row.fillers.length > 0;) this.rows.push(row);
    this.area.style.height = `${this.rows.length * ROW}px`;
    this.draw();
  }

  /**
   * @param {Box[]} above
   * @param {Scene} scene
   */
  rowBelow(above, { zoom, side, marks }) {
    const scale = this.width / (zoom.total[side] || 1);
    /** @type {Graph["rows"][0]} */
    const row = { boxes: [], fillers: [], hidden: [] };
    for (const box of above) {
      let left = box.left;
      let filler = { left, width: 0 };
      for (const frame of box.frame.children()) {
        const width = frame.total[side] * scale;
        if (width >= NARROWEST_BOX) {
          row.boxes.push({ frame, left, width });
          filler = { left: left + width, width: 0 };
        } else if (width > 0) {
          if (filler.width === 0) row.fillers.push(filler);
          filler.width += width;
          if (marks?.holds(frame)) box.hidesMatch = Boolean(row.hidden.push({ left, width }));
        }
        left += width;
      }
    }
    return row;
  }

  draw() {
    if (!this.scene) return;
    const { zoom, marks, colours, comparison } = this.scene;
    const canvas = /** @type {HTMLCanvasElement} */ (part("canvas"));
    const shown = Math.min(Math.floor(this.port.scrollTop / ROW), this.rows.length);
    const first = Math.max(0, shown - SPARE_ROWS);
    const rows = this.rows.slice(first, shown + Math.ceil(this.port.clientHeight / ROW) + SPARE_ROWS);
    const paint = penFor(canvas, this.width, rows.length * ROW);
    canvas.style.top = `${first * ROW}px`;
    canvas.style.height = `${rows.length * ROW}px`;

    const labels = document.createDocumentFragment();
    rows.forEach(({ boxes, fillers, hidden }, index) => {
      const top = index * ROW;
      const bottom = top + ROW - 1;
      for (const { left, width } of fillers) paint(colours.filler + (marks?.isSearch ? "66" : ""), left, top, left + width, bottom);
      /** @type {Filler[]} They are drawn last, and wider than they are. */
      const slivers = [...hidden];
      for (const box of boxes) {
        const { frame, left, width } = box;
        const isMarked = frame.parent !== null && Boolean(marks?.isMarked(frame.func));
        const isFaded = !isMarked && (Boolean(marks?.isSearch) || frame.depth < zoom.depth);
        const colour = comparison ? colours.ofChange(comparison.change(frame.total)) : colours.ofFunc(frame.func);
        const right = left + width - (width > 2 ? 1 / devicePixelRatio : 0);
        const rim = isMarked && !marks?.isSearch ? NARROWEST_MARK : 0;
        if (rim > 0) paint(colours.mark, left, top, right, bottom);
        const fill = isMarked && marks?.isSearch ? colours.match : isFaded ? colour.replace(")", " / 0.4)") : colour;
        if (width > 3 * rim) paint(fill, left + rim, top + rim, right - rim, bottom - rim);
        if (box.hidesMatch) paint(colours.mark, left, bottom - NARROWEST_MARK, right, bottom);
        if (isMarked && width < NARROWEST_MARK) slivers.push(box);
        if (width >= NARROWEST_LABEL) labels.append(this.cover(element(isFaded ? "div.faded" : "div", frame.func.name.slice(0, LONGEST_LABEL)), box));
      }
      for (const { left } of slivers) paint(colours.mark, Math.min(left, this.width - NARROWEST_MARK), top, left + NARROWEST_MARK, bottom);
    });
    part("labels").replaceChildren(labels);
  }

  /**
   * Put COVERING over BOX, and return it.
   * @param {HTMLElement} covering
   * @param {Box} box
   */
  cover(covering, box) {
    covering.style.cssText = `left:${box.left}px;top:${box.frame.depth * ROW}px;width:${box.width}px;height:${ROW - 1}px`;
    return covering;
  }

  /**
   * @param {{clientX: number, clientY: number}} point
   * @returns {Box | undefined}
   */
  boxUnder(point) {
    const corner = this.area.getBoundingClientRect();
    const x = point.clientX - corner.left;
    return this.rows[Math.floor((point.clientY - corner.top) / ROW)]?.boxes.find((box) => x >= box.left && x < box.left + box.width);
  }

  /** @param {Frame | null} frame */
  boxOf(frame) {
    return frame ? this.rows[frame.depth]?.boxes.find((box) => box.frame === frame) : undefined;
  }

  /**
   * Return the box that an arrow KEY leads to from BOX; down is the widest child.
   * @param {Box} box
   * @param {string} key
   * @returns {Box | undefined}
   */
  neighbour(box, key) {
    const row = this.rows[box.frame.depth].boxes;
    if (key === "ArrowUp") return this.boxOf(box.frame.parent);
    if (key !== "ArrowDown") return row[row.indexOf(box) + (key === "ArrowLeft" ? -1 : 1)];
    const below = this.rows[box.frame.depth + 1]?.boxes ?? [];
    return below.filter((child) => child.frame.parent === box.frame).sort((a, b) => b.width - a.width)[0];
  }

  /** Scroll so that the zoom is near the top, unless it is in the upper half already. */
  reveal() {
    const top = (this.scene?.zoom.depth ?? 0) * ROW;
    const { scrollTop, clientHeight } = this.port;
    if (top < scrollTop || top > scrollTop + clientHeight / 2) this.port.scrollTop = top - 2 * ROW;
    this.draw();
  }
}
