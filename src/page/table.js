/* The table of functions, and the callers and callees of the chosen one.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global List, abbreviate, bareAmount, compareText, element, part, percent, remembering, swatch */
/* exported Table */
"use strict";

/** In pixels: a row of one line, and one whose name is above its figures. */
const TABLE_ROW = 20;
const STACKED_ROW = 30;

/** A name that would have fewer characters gets a line of its own. */
const SHORTEST_NAME = 22;

/**
 * @typedef {object} Column
 * @property {string} id
 * @property {string} head
 * @property {"self" | "total"} field
 * @property {"amount" | "share" | "change"} shows
 */

class Table {
  /**
   * @param {Change} change
   * @param {() => void} visit Go to the next frame of the chosen function.
   */
  constructor(change, visit) {
    /** @type {{view: View, colours: Colours, columns: Column[]} | null} */
    this.shown = null;
    /** @type {string[]} For each row of the functions, its name as it fits. */
    this.labels = [];
    this.labelsOf = remembering(abbreviate);
    this.rowsOf = remembering((/** @type {Functions} */ functions, /** @type {Stacks[]} */ sides) => functions.all(sides));
    this.neighboursOf = remembering((/** @type {Functions} */ functions, /** @type {Stacks[]} */ sides, /** @type {number} */ row) => functions.neighbours(sides, row));

    /** @type {List<Row>} */
    this.list = new List(part("functions"), TABLE_ROW, (row) => this.render(row, true), (row, how) => {
      const isChosen = row.func.row === this.shown?.view.row;
      if (!isChosen || how === "click") change({ function: isChosen ? "" : row.name }, "amend");
      if (how === "enter") visit();
    });
    /** @type {List<Row>[]} */
    this.neighbours = ["calling", "called"].map((id) => new List(part(id), TABLE_ROW, (/** @type {Row} */ row) => this.render(row, false), (row, how) => {
      if (how !== "arrow" && row.func.kind !== "task") change({ function: row.name });
    }));
    part("close").addEventListener("click", () => change({ function: "" }, "amend"));
    this.change = change;
  }

  /**
   * @param {View} view
   * @param {Colours} colours
   * @param {Set<string> | null} found
   */
  show(view, colours, found) {
    const { metric, zoomed, state, functions, comparison } = view;
    const unit = metric.isTime ? "s" : metric.eventUnit;
    const columns = /** @type {const} */ (["self", "total"]).flatMap((field) => /** @type {Column[]} */ ([
      { id: field, head: `${field === "self" ? "Self" : "Total"} ${unit}`, field, shows: "amount" },
      { id: field, head: "%", field, shows: "share" },
      ...comparison ? [{ id: `${field}-change`, head: state.share ? "± pts" : `± ${unit}`, field, shows: "change" }] : [],
    ]));
    const hasMoved = this.shown?.view.row !== view.row;
    this.shown = { view, colours, columns };
    part("table").style.setProperty("--amount", `${Math.max(7, bareAmount(metric, Math.max(...zoomed.map(({ weight }) => weight))).length + 1)}ch`);
    part("table").classList.toggle("compares", comparison !== null);

    const sort = state.sort || (comparison ? "self-change" : "self");
    this.showHeads(columns, sort, view.isZoomed);
    this.labels = this.labelsOf(functions.names, this.fit(comparison ? " gone".length : 0));

    const all = this.rowsOf(functions, zoomed);
    const matches = found ? all.filter((row) => found.has(row.func.name)) : [];
    const rows = sortRows(matches.length > 0 ? matches : all, sort, comparison);
    this.showChosen(view, hasMoved);
    this.list.show(rows, rows.findIndex((row) => row.func.row === view.row));
    if (hasMoved) this.list.reveal();
  }

  /**
   * Lay out the rows for the room that they have, and return the characters that a name gets.
   * @param {number} spare Those to leave.
   */
  fit(spare) {
    /** @type {(isStacked: boolean) => number} */
    const room = (isStacked) => {
      part("table").classList.toggle("stacked", isStacked);
      for (const list of [this.list, ...this.neighbours]) list.height = isStacked ? STACKED_ROW : TABLE_ROW;
      return Math.floor(part("head-name").clientWidth / (part("ruler").offsetWidth / 10)) - 3 - spare;
    };
    const beside = room(false);
    return beside >= SHORTEST_NAME ? beside : Math.max(room(true), SHORTEST_NAME / 2);
  }

  /**
   * @param {Column[]} columns
   * @param {string} sort
   * @param {boolean} isZoomed
   */
  showHeads(columns, sort, isZoomed) {
    const heads = part("heads");
    const focused = [...heads.children].indexOf(/** @type {Element} */ (document.activeElement));
    const name = { id: "name", head: isZoomed ? "Functions in the zoom" : "Function", shows: "name" };
    const buttons = [name, ...columns].map(({ id, head, shows }) => {
      const button = element(`button.${shows}`, head);
      if (shows !== "share") button.id = `head-${id}`;
      if (shows !== "share" && sort.replace(/^-/, "") === id) button.dataset.sort = (sort === id) === (id === "name") ? "up" : "down";
      button.title = `Sort by ${id.replace("-", " ")}`;
      button.addEventListener("click", () => {
        this.list.port.scrollTop = 0;
        this.change({ sort: sort === id ? `-${id}` : id }, "amend");
      });
      return button;
    });
    heads.replaceChildren(...buttons);
    buttons[focused]?.focus();
  }

  /**
   * @param {View} view
   * @param {boolean} hasMoved
   */
  showChosen({ functions, zoomed, row }, hasMoved) {
    part("chosen").hidden = row < 0;
    if (row < 0) return;
    const { name, path, source } = functions.funcs[row];
    part("chosen-name").textContent = name;
    part("chosen-place").textContent = [source, path].filter(Boolean).join(" · ");
    this.neighboursOf(functions, zoomed, row).forEach((rows, index) => {
      const list = this.neighbours[index];
      if (hasMoved) list.port.scrollTop = 0;
      list.show(rows, hasMoved ? -1 : Math.min(list.active, rows.length - 1));
    });
  }

  /**
   * @param {Row} row
   * @param {boolean} hasSelf
   */
  render(row, hasSelf) {
    if (!this.shown) return element("div");
    const { view, colours, columns } = this.shown;
    const { comparison } = view;
    const fate = comparison && (row.total[0] === 0 ? "gone" : row.total[1] === 0 && "new");
    const name = element("span.name", swatch(colours.ofKind(row.func.kind)), this.labels[row.func.row], ...fate ? [element("em", fate)] : []);
    name.title = row.name;
    const made = element("div.row", name, ...columns.map(({ field, shows }) => {
      const weights = row[field];
      if (field === "self" && !hasSelf) return element(`span.${shows}`);
      if (shows === "amount") return element("span.amount", bareAmount(view.metric, weights[0]));
      if (shows === "change" && comparison) {
        const cell = element(`span.change.${["less", "same", "more"][Math.sign(comparison.change(weights)) + 1]}`, comparison.cell(weights));
        cell.title = comparison.describe(weights);
        return cell;
      }
      const cell = element("span.share", percent(weights[0], view.zoomed[0].weight));
      cell.style.setProperty("--share", `${(100 * weights[0]) / (view.zoomed[0].weight || 1)}%`);
      return cell;
    }));
    made.ariaSelected = String(hasSelf && row.func.row === view.row);
    return made;
  }
}

/**
 * Return ROWS by SORT: names rising, and figures falling, a change by its size.
 * @param {Row[]} rows
 * @param {string} sort
 * @param {Comparison | null} comparison
 */
function sortRows(rows, sort, comparison) {
  const sign = sort.startsWith("-") ? -1 : 1;
  if (sort.endsWith("name")) return [...rows].sort((a, b) => sign * compareText(a.name, b.name));
  const field = sort.includes("total") ? "total" : "self";
  /** @type {(weights: number[]) => number} */
  const size = (weights) => (comparison && sort.endsWith("change") ? Math.abs(comparison.difference(weights)) : weights[0]);
  return rows
    .map((row) => ({ row, first: size(row[field]), second: size(row.total) }))
    .sort((a, b) => sign * (b.first - a.first || b.second - a.second))
    .map(({ row }) => row);
}
