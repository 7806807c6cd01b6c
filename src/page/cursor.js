/* Pointing at the flame graph's frames, and moving among them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global GROUPED, KINDS, ROW, figure, hideTip, part, percent, showTip */
/* exported Cursor */
"use strict";

/** A match is shown at least this wide, as a part of the graph. */
const MATCH_WIDTH = 0.04;

class Cursor {
  /**
   * @param {Graph} graph
   * @param {Change} change
   */
  constructor(graph, change) {
    this.graph = graph;
    this.change = change;
    /** @type {View | null} */
    this.view = null;
    /** @type {Frame | null} The frame whose details are shown, and those. */
    this.frame = null;
    /** @type {string[][]} */
    this.details = [];
    /** @type {MouseEvent | null} Where the pointer is, unless the keys have chosen the frame. */
    this.pointer = null;
    /** @type {{marks: Marks, base: Frame, zoom: Frame, frames: Frame[], at: number} | null} The matches
        in BASE that Enter goes through, for as long as ZOOM is where it has left that. */
    this.tour = null;

    graph.area.addEventListener("mousemove", (event) => this.choose(graph.boxUnder(event), event));
    graph.area.addEventListener("mouseleave", () => this.pointer && this.choose(undefined));
    graph.area.addEventListener("click", (event) => {
      const box = graph.boxUnder(event);
      if (box) this.zoomTo(box.frame);
    });
    graph.port.addEventListener("scroll", () => {
      graph.draw();
      this.place(this.pointer ? graph.boxUnder(this.pointer) : graph.boxOf(this.frame));
    });
    addEventListener("scroll", () => this.choose(undefined));
  }

  /** @param {View} view */
  show(view) {
    this.view = view;
    this.choose(undefined);
  }

  /**
   * @param {Frame} frame
   * @param {"step" | "amend"} how
   */
  zoomTo(frame, how = "step") {
    if (frame !== this.view?.zoom) this.change(frame.showsCallers ? { callerZoom: frame.steps() } : { zoom: frame.steps(), callerZoom: [] }, how);
  }

  /**
   * Show the details of BOX, if any, by the POINTER or else by the box.
   * @param {Box | undefined} box
   * @param {MouseEvent} [pointer]
   */
  choose(box, pointer) {
    this.pointer = pointer ?? null;
    if (box && !pointer) {
      const { port } = this.graph;
      const top = box.frame.depth * ROW;
      port.scrollTop = Math.min(Math.max(port.scrollTop, top + 3 * ROW - port.clientHeight), top - ROW);
    }
    this.place(box);
  }

  /** @param {Box | undefined} box */
  place(box) {
    const { graph, view } = this;
    const outline = part("outline");
    if (box && view && box.frame !== this.frame) this.details = detailsOf(box.frame, view);
    this.frame = box?.frame ?? null;
    outline.hidden = !box;
    graph.area.style.cursor = box ? "pointer" : "";
    if (box) {
      const edges = graph.cover(outline, box).getBoundingClientRect();
      const sight = graph.port.getBoundingClientRect();
      if (edges.bottom > sight.top && edges.top < sight.bottom) {
        showTip(box.frame.func.name, this.details, edges, this.pointer?.clientX ?? edges.left);
        return;
      }
    }
    hideTip();
  }

  /**
   * Act on KEY, and return whether it was ours.
   * @param {string} key
   */
  press(key) {
    const { graph, view } = this;
    const box = graph.boxOf(this.frame);
    if (!view) return false;
    if (key.startsWith("Arrow")) {
      graph.port.focus();
      this.choose(box ? graph.neighbour(box, key) ?? box : graph.boxOf(view.zoom));
    } else if (key === "Backspace" && !view.zoom.parent && view.callees.parent) {
      this.change({ zoom: view.callees.parent.steps(), callerZoom: [] });
    } else if (key === "Backspace" || (key === "Enter" && box && document.activeElement === graph.port)) {
      const frame = key === "Enter" && box ? box.frame : view.zoom.parent ?? view.zoom;
      this.zoomTo(frame);
      this.choose(graph.boxOf(frame));
    } else {
      return false;
    }
    return true;
  }

  /**
   * Go to the next marked frame, the widest first, or by a STEP of -1 to the one before.  Zoom in as far as it takes to see it.
   * @param {number} step
   */
  visit(step) {
    const { scene } = this.graph;
    if (!scene?.marks) return;
    const { marks, side, zoom } = scene;
    const isNew = this.tour?.marks !== marks || this.tour.zoom !== zoom;
    const tour = !isNew && this.tour ? this.tour : { marks, base: zoom, zoom, frames: markedFrames(zoom, marks, side), at: step > 0 ? -1 : 0 };
    if (tour.frames.length === 0) return;
    tour.at = (tour.at + step + tour.frames.length) % tour.frames.length;
    const frame = tour.frames[tour.at];
    const stays = !isNew && zoom !== tour.base;
    tour.zoom = frame.path().slice(tour.base.depth).find((each) => frame.total[side] >= MATCH_WIDTH * each.total[side]) ?? frame;
    this.tour = tour;
    this.zoomTo(tour.zoom, stays ? "amend" : "step");
    this.choose(this.graph.boxOf(frame));
    part("tour").textContent = `${tour.at + 1} of ${GROUPED.format(tour.frames.length)}`;
  }
}

/**
 * Return the marked frames from TOP down, the heaviest on SIDE first.
 * @param {Frame} top
 * @param {Marks} marks
 * @param {number} side
 */
function markedFrames(top, marks, side) {
  const found = [];
  const pending = [top];
  for (const frame of pending) {
    if (frame.parent && marks.isMarked(frame.func)) found.push(frame);
    for (const child of frame.children()) if (marks.holds(child)) pending.push(child);
  }
  return found.sort((a, b) => b.total[side] - a.total[side]);
}

/**
 * @param {Frame} frame
 * @param {View} view
 */
function detailsOf(frame, { metric, selected, side, zoom, comparison, functions }) {
  const { kind, path, source, key } = frame.func;
  /** @type {(weight: number, which: number) => string} */
  const of = (weight, which) => figure(metric, weight, selected[which].stacks.weight);
  const rows = [["Total", of(frame.total[side], side)]];
  if (kind !== "task" && (!frame.showsCallers || frame.depth === 1)) rows.push(["Self", of(frame.self[side], side)]);
  if (zoom.total[side] < selected[side].stacks.weight && frame.depth > zoom.depth) rows.push(["Of the zoom", percent(frame.total[side], zoom.total[side])]);
  if (comparison) rows.push([side === 0 ? "Baseline" : "Now", of(frame.total[1 - side], 1 - side)], ["Change", comparison.describe(frame.total)]);
  if (kind !== "task") rows.push(["In all stacks", of(selected[side].stacks.weightWith((func) => func.key === key), side)]);
  const namesakes = functions.funcs.filter((func) => func.key === key).length;
  if (kind !== "task" && namesakes > 1) rows.push(["Namesakes", `${namesakes} functions, which the table keeps apart`]);
  if (path) rows.push(["Object", `${path} (${KINDS[kind].name})`]);
  if (source) rows.push(["Source", source]);
  return rows;
}
