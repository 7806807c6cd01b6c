/* The flame graph's buttons, keys and pointer.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global Frame, Graph, LONGEST_LABEL, Legend, Stacks, element, part */
"use strict";

/** How many functions the callers view lists; a search reaches the others. */
const RANKED = 100;

/** @typedef {{metric: number, showsCallers: boolean, keys: number[]}} Place A metric and a zoom, for the browser's history. */

class Controls {
  /** @param {Data} data */
  constructor(data) {
    this.metrics = [data, ...data.others ?? []];
    this.stacks = new Stacks(data.runs);
    this.legend = new Legend(data, this.stacks);
    this.tops = this.makeTops();
    this.graph = new Graph(this.legend, this.tops[0]);
    this.field = /** @type {HTMLInputElement} */ (part("search"));
    this.menu = /** @type {HTMLSelectElement} */ (part("metric"));
    /** @type {Frame | null} The frame whose details are shown. */
    this.chosen = null;

    this.menu.append(...this.metrics.map((metric) => element("option", metric.event)));
    this.menu.hidden = part("metric-key").hidden = this.metrics.length === 1;
    this.describe();
    this.listen();
    this.legend.isDark = matchMedia("(prefers-color-scheme: dark)").matches;
    this.restore(history.state);
    this.graph.port.focus();
  }

  makeTops() {
    return [false, true].map((showsCallers) => Frame.top(this.stacks, showsCallers));
  }

  describe() {
    const { legend } = this;
    part("title").textContent = legend.title();
    document.title = `${legend.title()} – flame graph`;
    part("facts").textContent = legend.facts();
    part("comparison").textContent = legend.compares ? legend.comparison() : "";
    for (const id of ["comparison", "shares", "before"]) part(id).hidden = !legend.compares;
  }

  /**
   * Show the metric at INDEX, from its top.
   * @param {number} index
   */
  showMetric(index) {
    const { isDark, byShare } = this.legend;
    this.menu.selectedIndex = index;
    this.stacks = new Stacks(this.metrics[index].runs);
    this.graph.legend = this.legend = Object.assign(new Legend(this.metrics[index], this.stacks), { isDark, byShare });
    this.tops = this.makeTops();
    if (!this.legend.compares) this.graph.run = 0;
    this.describe();
    this.search();
  }

  /**
   * Change to the metric at INDEX, keeping as much of the zoom as it has.
   * @param {number} index
   */
  switchMetric(index) {
    const [top, ...steps] = this.graph.zoom.path();
    this.showMetric(index);
    let frame = this.tops[Number(top.showsCallers)];
    for (const { func } of steps) {
      const child = frame.children().find((each) => each.func.name === func.name && each.func.path === func.path);
      if (!child) break;
      frame = child;
    }
    this.zoomTo(frame);
    this.refresh();
  }

  listen() {
    const { graph } = this;
    /** @type {(id: string, action: () => void) => void} */
    const button = (id, action) => part(id).addEventListener("click", () => {
      action();
      this.refresh();
    });
    button("reset", () => this.reset());
    button("callers", () => this.zoomTo(this.tops[Number(!graph.zoom.showsCallers)]));
    button("shares", () => (this.legend.byShare = !this.legend.byShare));
    button("dark", () => (this.legend.isDark = !this.legend.isDark));
    button("before", () => {
      graph.run = 1 - graph.run;
      this.search();
    });
    this.menu.addEventListener("change", () => this.switchMetric(this.menu.selectedIndex));
    this.field.addEventListener("input", () => {
      this.search();
      this.refresh();
    });

    graph.area.addEventListener("mousemove", (event) => this.choose(graph.boxUnder(event), event));
    graph.area.addEventListener("mouseleave", () => this.choose(undefined));
    graph.area.addEventListener("click", (event) => {
      const box = graph.boxUnder(event);
      if (!box) return;
      this.zoomTo(box.frame);
      this.refresh();
    });
    graph.port.addEventListener("scroll", () => graph.draw());
    addEventListener("resize", () => this.refresh());
    addEventListener("popstate", (event) => this.restore(event.state));
    addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.altKey && !event.metaKey && this.press(event.key, event.target)) event.preventDefault();
    });
  }

  /** Bring the whole page up to date. */
  refresh() {
    const { graph, legend } = this;
    while (graph.zoom.parent && graph.zoom.total[graph.run] === 0) graph.zoom = graph.zoom.parent;
    const pressed = { callers: graph.zoom.showsCallers, shares: legend.byShare, before: graph.run === 1, dark: legend.isDark };
    for (const [id, state] of Object.entries(pressed)) part(id).setAttribute("aria-pressed", String(state));
    part("reset").toggleAttribute("disabled", !graph.zoom.parent && !graph.matches);
    document.documentElement.classList.toggle("dark", legend.isDark);
    part("legend").replaceChildren(...legend.swatches());
    this.rank();
    graph.layOut();
    this.choose(undefined);
  }

  /** In a flat profile no box of the callers view has room for its name, so list them beside it. */
  rank() {
    const { graph, legend } = this;
    const ranking = part("ranking");
    const hadFocus = ranking.contains(document.activeElement);
    const [top, chosen] = graph.zoom.path();
    const frames = (top.showsCallers ? top.children() : [])
      .filter((frame) => frame.total[graph.run] > 0 && (graph.matches?.has(frame.func.key) ?? true))
      .sort((a, b) => b.total[graph.run] - a.total[graph.run])
      .slice(0, RANKED);
    const buttons = frames.map((frame) => {
      const share = element("b", legend.percent(frame.total[graph.run], legend.totals[graph.run]));
      const button = element("button", share, frame.func.name.slice(0, LONGEST_LABEL));
      button.setAttribute("aria-pressed", String(frame === chosen));
      button.addEventListener("click", () => {
        graph.port.scrollTop = 0;
        this.zoomTo(frame);
        this.refresh();
      });
      return button;
    });
    ranking.hidden = !top.showsCallers;
    ranking.replaceChildren(...buttons);
    if (hadFocus) buttons[frames.indexOf(chosen)]?.focus({ preventScroll: true });
  }

  /** @param {Frame} frame */
  zoomTo(frame) {
    if (frame === this.graph.zoom) return;
    if (!frame.parent) this.graph.port.scrollTop = 0;
    this.graph.zoom = frame;
    const keys = frame.path().slice(1).map((step) => step.func.key);
    history.pushState({ metric: this.menu.selectedIndex, showsCallers: frame.showsCallers, keys }, "");
  }

  /** @param {Place | null} place */
  restore(place) {
    const index = place && place.metric < this.metrics.length ? place.metric : 0;
    if (this.metrics[index] !== this.legend.data) this.showMetric(index);
    let frame = this.tops[Number(place?.showsCallers ?? false)];
    for (const key of place?.keys ?? []) frame = frame.children().find((child) => child.func.key === key) ?? frame;
    this.graph.zoom = frame;
    this.refresh();
  }

  reset() {
    this.zoomTo(this.graph.zoom.path()[0]);
    this.field.value = "";
    this.search();
    this.graph.port.focus();
  }

  /** C++ names are full of what regular expressions take for operators, so the
      text is one only if no name holds it as it is. */
  search() {
    const text = this.field.value;
    this.graph.matches = null;
    part("matched").textContent = "";
    if (text === "") return;

    const funcs = this.stacks.funcs.filter((func) => func.kind !== "task");
    const lower = text.toLowerCase();
    let found = funcs.filter((func) => func.name.toLowerCase().includes(lower));
    if (found.length === 0) {
      try {
        const pattern = new RegExp(text, "i");
        found = funcs.filter((func) => pattern.test(func.name));
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
      }
    }
    const keys = new Set(found.map((func) => func.key));
    const weight = this.stacks.weightWith(this.graph.run, (func) => keys.has(func.key));
    this.graph.matches = keys;
    part("matched").textContent = keys.size === 0
      ? "No match"
      : `Matched ${this.legend.figure(weight, this.graph.run)} in ${keys.size} function${keys.size === 1 ? "" : "s"}`;
  }

  /**
   * Show the details of BOX, if any, by the POINTER or else by the box.
   * @param {Box | undefined} box
   * @param {MouseEvent} [pointer]
   */
  choose(box, pointer) {
    const { graph } = this;
    const details = part("details");
    const outline = part("outline");
    if (box && box.frame !== this.chosen) details.replaceChildren(...this.legend.details(box.frame, graph.zoom, graph.run));
    this.chosen = box?.frame ?? null;
    details.hidden = outline.hidden = !box;
    graph.area.style.cursor = box ? "pointer" : "";
    if (!box) return;

    graph.cover(outline, box);
    if (!pointer) outline.scrollIntoView({ block: "nearest" });
    const edges = outline.getBoundingClientRect();
    details.style.left = "0";
    const { offsetWidth: width, offsetHeight: height } = details;
    const fitsBelow = edges.bottom + height + 16 < innerHeight;
    details.style.left = `${Math.max(0, Math.min((pointer?.clientX ?? edges.left) + 12, innerWidth - width - 8))}px`;
    details.style.top = `${fitsBelow ? edges.bottom + 8 : Math.max(0, edges.top - height - 8)}px`;
  }

  /**
   * Act on KEY, and return whether it was ours.
   * @param {string} key
   * @param {EventTarget | null} target
   */
  press(key, target) {
    const { graph } = this;
    const box = graph.boxOf(this.chosen);
    if (key === "Escape") {
      this.reset();
      this.refresh();
    } else if (target === this.menu) {
      return false;
    } else if (target === this.field) {
      if (key !== "Enter") return false;
      graph.port.focus();
    } else if (key === "/") {
      this.field.focus();
      this.field.select();
    } else if (key === "m" && this.metrics.length > 1) {
      this.switchMetric((this.menu.selectedIndex + 1) % this.metrics.length);
    } else if (key === "c") {
      part("callers").click();
    } else if (key.startsWith("Arrow")) {
      graph.port.focus();
      this.choose(box ? graph.neighbour(box, key) ?? box : graph.boxOf(graph.zoom));
    } else if (key === "Backspace" || (key === "Enter" && box && target === graph.port)) {
      const frame = key === "Enter" && box ? box.frame : graph.zoom.parent ?? graph.zoom;
      this.zoomTo(frame);
      this.refresh();
      this.choose(graph.boxOf(frame));
    } else {
      return false;
    }
    return true;
  }
}

new Controls(JSON.parse(part("data").textContent ?? ""));
