/* The page as a whole: its state, its buttons and its keys.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global Colours, Cursor, FIRST_STATE, Graph, Model, Search, Summary, Table, Timeline, Tracks, element, parseState, part, remembering, showMatches, spellState */
"use strict";

class Page {
  /** @param {Data} data */
  constructor(data) {
    /** @type {Change} */
    const change = (changes, how) => this.change(changes, how);
    this.model = new Model(data);
    this.search = new Search(this.model.metrics, () => this.draw());
    this.graph = new Graph();
    this.cursor = new Cursor(this.graph, change);
    this.table = new Table(change, () => this.cursor.visit(1));
    this.tracks = new Tracks(this.model.threads[0], change);
    this.timeline = this.model.times && new Timeline(this.model.times, this.tracks, change);
    this.summary = new Summary(this.model, change);
    this.field = /** @type {HTMLInputElement} */ (part("search"));
    this.menu = /** @type {HTMLSelectElement} */ (part("metric"));
    this.darkness = matchMedia("(prefers-color-scheme: dark)");
    this.state = parseState(location.hash);
    this.view = this.model.view(this.state);

    this.coloursOf = remembering((/** @type {boolean} */ isDark) => new Colours(isDark));
    this.testOf = remembering((/** @type {Set<string> | null} */ names, /** @type {Func | undefined} */ chosen) => {
      if (names) return (/** @type {Func} */ func) => names.has(func.name);
      return chosen && ((/** @type {Func} */ func) => func.key === chosen.key);
    });
    this.marksOf = remembering((/** @type {Frame} */ top, /** @type {number} */ side, /** @type {(func: Func) => boolean} */ isMarked, /** @type {boolean} */ isSearch) =>
      ({ isMarked, isSearch, holds: top.finder(side, isMarked) }));

    this.menu.append(...this.model.metrics.map((metric) => element("option", metric.event)));
    this.menu.hidden = part("metric-key").hidden = this.model.metrics.length === 1;
    document.body.classList.toggle("timeless", !this.timeline);
    this.listen();
    this.restore();
    this.graph.port.focus({ preventScroll: true });
  }

  listen() {
    /** @type {(id: string, changes: () => Partial<State>, how?: "amend") => void} */
    const button = (id, changes, how) => part(id).addEventListener("click", () => this.change(changes(), how));
    button("reset", () => ({ ...FIRST_STATE, metric: this.state.metric, theme: this.state.theme }));
    button("callers", () => ({ callers: !this.state.callers }));
    button("shares", () => ({ share: !this.state.share }), "amend");
    button("before", () => ({ before: !this.state.before }), "amend");
    button("dark", () => ({ theme: this.isDark() ? "light" : "dark" }), "amend");
    button("clear", () => ({ time: null, task: [] }));
    button("compare", () => {
      const { compare, time, task } = this.state;
      return { compare: !compare, baseTime: compare ? null : time, baseTask: compare ? [] : task };
    });
    this.menu.addEventListener("change", () => this.showMetric(this.menu.selectedIndex));
    this.field.addEventListener("input", () => this.change({ search: this.field.value }, "amend"));
    this.darkness.addEventListener("change", () => this.draw());
    addEventListener("resize", () => this.draw());
    addEventListener("popstate", () => this.restore());
    addEventListener("click", ({ target }) => target instanceof Node && !part("account").contains(target) && part("account").removeAttribute("open"));
    addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.altKey && !event.metaKey && this.press(event)) event.preventDefault();
    });
  }

  isDark() {
    return this.state.theme ? this.state.theme === "dark" : this.darkness.matches;
  }

  /** @param {number} index */
  showMetric(index) {
    this.change({ metric: index > 0 ? this.model.metrics[index].event : "" });
  }

  /** @type {Change} */
  change(changes, how = "step") {
    const before = this.view.zoom;
    this.state = { ...this.state, ...changes };
    part("notice").textContent = "";
    const hash = spellState(this.state);
    if (how !== "preview" && hash !== (location.hash || "#")) history[how === "step" ? "pushState" : "replaceState"](null, "", hash);
    this.draw();

    // A frame that has been clicked stays under the pointer.
    const { zoom } = this.view;
    if (zoom.showsCallers !== before.showsCallers || zoom.depth < before.depth && !zoom.parent) this.graph.reveal();
  }

  /** Show what the URL says, scrolled into sight. */
  restore() {
    const state = parseState(location.hash);
    this.state = { ...state, theme: state.theme || this.state.theme };
    this.draw();
    this.summary.doubt(this.view, location.hash);
    this.graph.reveal();
    this.table.list.reveal();
    this.tracks.reveal();
  }

  /** Bring the whole page up to date, from the top down, as each part gets the room that those above it leave. */
  draw() {
    const { state } = this;
    const view = (this.view = this.model.view(state));
    const { zoom, side } = view;
    const colours = this.coloursOf(this.isDark());
    this.search.ask(state.search);
    const { names } = this.search.found;
    const isMarked = this.testOf(names, view.functions.funcs[view.row]);

    this.showControls(view);
    showMatches(view, this.search, this.model);
    part("legend").replaceChildren(...colours.legend(view, Boolean(isMarked)));
    this.summary.show(view);
    this.tracks.show(view, this.timeline?.show(view, colours, isMarked) ?? null);
    this.table.show(view, colours, names);
    this.graph.show({
      zoom,
      side,
      colours,
      marks: isMarked ? this.marksOf(zoom.path()[0], side, isMarked, names !== null) : null,
      comparison: view.comparison,
    });
    this.cursor.show(view);
  }

  /** @param {View} view */
  showControls({ state, metric, selected, side, withIdle, isNarrowed }) {
    const pressed = { callers: state.callers, shares: state.share, before: side === 1, dark: this.isDark(), compare: state.compare, idle: withIdle };
    for (const [id, isPressed] of Object.entries(pressed)) part(id).ariaPressed = String(isPressed);
    part("shares").hidden = part("before").hidden = selected.length === 1;
    part("reset").toggleAttribute("disabled", spellState({ ...state, metric: "", theme: "" }) === "#");
    part("clear").toggleAttribute("disabled", !isNarrowed);
    part("compare").toggleAttribute("disabled", !isNarrowed && !state.compare);
    const isOwnBaseline = state.compare && String([state.time, state.task]) === String([state.baseTime, state.baseTask]);
    part("hint").hidden = isNarrowed && !isOwnBaseline;
    part("selection").hidden = isOwnBaseline;
    part("hint").textContent = isOwnBaseline ? "That is the baseline; now select what to compare with it." : this.timeline ? "Drag over the timeline, or tick a track." : "This profile has no times.";
    document.documentElement.classList.toggle("dark", this.isDark());
    this.menu.selectedIndex = this.model.metrics.indexOf(metric);
    if (this.field.value !== state.search) this.field.value = state.search;
  }

  /** Undo what is nearest: the account, the search that is being typed, the zoom, and at last the selection. */
  escape() {
    const { zoom, callerZoom, search, function: chosen } = this.state;
    if (part("account").hasAttribute("open")) {
      part("account").removeAttribute("open");
    } else if (document.activeElement === this.field) {
      this.change({ search: "" }, "amend");
      this.graph.port.focus();
    } else if (zoom.length + callerZoom.length > 0 || search || chosen) {
      this.change({ zoom: [], callerZoom: [], search: "", function: "" });
    } else {
      this.change({ time: null, task: [], compare: false, baseTime: null, baseTask: [] });
    }
  }

  /**
   * Act on a key, and return whether it was ours.
   * @param {KeyboardEvent} event
   */
  press({ key, target, shiftKey }) {
    if (key === "Escape") {
      this.escape();
    } else if (target === this.field && key === "Enter") {
      this.cursor.visit(shiftKey ? -1 : 1);
    } else if (target instanceof HTMLInputElement || target === this.menu) {
      return false;
    } else if (key === "/") {
      this.field.focus();
      this.field.select();
    } else if (key === "m" && this.model.metrics.length > 1) {
      this.showMetric((this.menu.selectedIndex + 1) % this.model.metrics.length);
    } else if (key === "c") {
      part("callers").click();
    } else if (key === "z" && this.timeline) {
      this.timeline.toggleZoom();
    } else {
      return this.cursor.press(key);
    }
    return true;
  }
}

new Page(JSON.parse(part("data").textContent ?? ""));
