/* Drawing the flame graph.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global element */
/* exported Graph, LONGEST_LABEL, part */
"use strict";

/** Sizes in pixels. */
const ROW = 18;
const NARROWEST_BOX = 0.5;
const NARROWEST_LABEL = 26;

/** In characters; no screen shows more. */
const LONGEST_LABEL = 400;

/** Rows drawn beyond the window, so that scrolling shows no gaps. */
const SPARE_ROWS = 20;

/**
 * @typedef {{frame: Frame, left: number, width: number}} Box
 * @typedef {{left: number, width: number}} Filler Neighbours too narrow to draw, which a gap would pass off as self time.
 */

/** @param {string} id */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Boxes are painted on a canvas, which copes with any number.  Labels are
    elements, so that the browser's own search and screen readers find them. */
class Graph {
  /**
   * @param {Legend} legend
   * @param {Frame} zoom
   */
  constructor(legend, zoom) {
    this.legend = legend;
    /** The frame that fills the width. */
    this.zoom = zoom;
    /** The run whose weights give the widths. */
    this.run = 0;
    /** @type {Set<number> | null} The keys that the search found. */
    this.matches = null;
    /** @type {Box[][]} Each from left to right. */
    this.rows = [];
    /** @type {Filler[][]} For each row. */
    this.fillers = [];
    this.port = part("port");
    this.area = part("graph");
  }

  layOut() {
    const width = this.area.clientWidth;
    const scale = width / (this.zoom.total[this.run] || 1);
    this.rows = this.zoom.path().map((frame) => [{ frame, left: 0, width }]);
    this.fillers = this.rows.map(() => []);
    for (let above = this.rows[this.zoom.depth]; ;) {
      /** @type {Box[]} */
      const row = [];
      /** @type {Filler[]} */
      const fillers = [];
      for (const box of above) {
        let left = box.left;
        let filler = { left, width: 0 };
        for (const frame of box.frame.children()) {
          const size = frame.total[this.run] * scale;
          if (size >= NARROWEST_BOX) {
            row.push({ frame, left, width: size });
            filler = { left: left + size, width: 0 };
          } else if (size > 0) {
            if (filler.width === 0) fillers.push(filler);
            filler.width += size;
          }
          left += size;
        }
      }
      if (row.length + fillers.length === 0) break;
      this.rows.push((above = row));
      this.fillers.push(fillers);
    }
    this.area.style.height = `${this.rows.length * ROW}px`;
    this.draw();
  }

  draw() {
    const canvas = /** @type {HTMLCanvasElement} */ (part("canvas"));
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const top = Math.min(Math.floor(this.port.scrollTop / ROW), this.rows.length);
    const first = Math.max(0, top - SPARE_ROWS);
    const rows = this.rows.slice(first, top + Math.ceil(this.port.clientHeight / ROW) + SPARE_ROWS);
    /** @type {(length: number) => number} */
    const dots = (length) => Math.round(length * devicePixelRatio);
    canvas.width = dots(this.area.clientWidth);
    canvas.height = dots(rows.length * ROW);
    canvas.style.top = `${first * ROW}px`;
    canvas.style.height = `${rows.length * ROW}px`;

    const labels = document.createDocumentFragment();
    rows.forEach((row, index) => {
      pen.globalAlpha = this.matches ? 0.4 : 1;
      pen.fillStyle = this.legend.fillerColour();
      for (const { left, width } of this.fillers[first + index]) {
        pen.fillRect(dots(left), dots(index * ROW), dots(left + width) - dots(left), dots(ROW - 1));
      }
      for (const box of row) {
        const isMatch = this.matches?.has(box.frame.func.key);
        const isFaded = !isMatch && (this.matches !== null || box.frame.depth < this.zoom.depth);
        const width = dots(box.left + box.width) - dots(box.left);
        pen.globalAlpha = isFaded ? 0.4 : 1;
        pen.fillStyle = isMatch ? this.legend.matchColour() : this.legend.colour(box.frame);
        pen.fillRect(dots(box.left), dots(index * ROW), width > 2 ? width - 1 : Math.max(width, 1), dots(ROW - 1));
        if (box.width < NARROWEST_LABEL) continue;
        const label = element("div", box.frame.func.name.slice(0, LONGEST_LABEL));
        label.classList.toggle("faded", isFaded);
        labels.append(this.cover(label, box));
      }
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
   * @param {MouseEvent} event
   * @returns {Box | undefined}
   */
  boxUnder(event) {
    const corner = this.area.getBoundingClientRect();
    const x = event.clientX - corner.left;
    return this.rows[Math.floor((event.clientY - corner.top) / ROW)]?.find((box) => x >= box.left && x < box.left + box.width);
  }

  /** @param {Frame | null} frame */
  boxOf(frame) {
    return frame ? this.rows[frame.depth]?.find((box) => box.frame === frame) : undefined;
  }

  /**
   * Return the box that an arrow KEY leads to from BOX; down is the widest child.
   * @param {Box} box
   * @param {string} key
   * @returns {Box | undefined}
   */
  neighbour(box, key) {
    const row = this.rows[box.frame.depth];
    if (key === "ArrowUp") return this.boxOf(box.frame.parent);
    if (key !== "ArrowDown") return row[row.indexOf(box) + (key === "ArrowLeft" ? -1 : 1)];
    const below = this.rows[box.frame.depth + 1] ?? [];
    return below.filter((child) => child.frame.parent === box.frame).sort((a, b) => b.width - a.width)[0];
  }
}
