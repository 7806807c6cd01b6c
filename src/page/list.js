/* A list of any length, with one tab stop.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global element */
/* exported List */
"use strict";

/**
 * Only the rows in sight are elements.
 * @template Item
 */
class List {
  /**
   * @param {HTMLElement} port It scrolls.
   * @param {number} height Of a row.
   * @param {(item: Item) => HTMLElement} render
   * @param {(item: Item, how: "arrow" | "click" | "enter") => void} act
   */
  constructor(port, height, render, act) {
    this.port = port;
    this.height = height;
    this.render = render;
    this.act = act;
    /** @type {Item[]} */
    this.items = [];
    /** The index of the item that the keys are at, or -1. */
    this.active = -1;
    this.rows = port.appendChild(element("div.rows"));
    port.tabIndex = 0;
    port.addEventListener("scroll", () => this.draw());
    port.addEventListener("click", (event) => this.click(event));
    port.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.altKey || event.metaKey || !this.press(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
    });
  }

  /**
   * @param {Item[]} items
   * @param {number} active
   */
  show(items, active) {
    this.items = items;
    this.active = active;
    this.rows.style.height = `${items.length * this.height}px`;
    this.draw();
  }

  draw() {
    const { port, height } = this;
    const first = Math.max(0, Math.floor(port.scrollTop / height) - 1);
    const end = Math.ceil((port.scrollTop + port.clientHeight) / height) + 1;
    this.rows.replaceChildren(...this.items.slice(first, end).map((item, offset) => {
      const row = this.render(item);
      row.id = `${port.id}-${first + offset}`;
      row.role = "option";
      row.ariaPosInSet = String(first + offset + 1);
      row.ariaSetSize = String(this.items.length);
      row.classList.toggle("active", first + offset === this.active);
      row.style.top = `${(first + offset) * height}px`;
      row.style.height = `${height}px`;
      return row;
    }));
    port.setAttribute("aria-activedescendant", this.active >= 0 ? `${port.id}-${this.active}` : "");
  }

  /** Scroll the active item into sight. */
  reveal() {
    const { port, height, active } = this;
    if (active < 0) return;
    port.scrollTop = Math.min(Math.max(port.scrollTop, (active + 1) * height - port.clientHeight), active * height);
    this.draw();
  }

  /** @param {MouseEvent} event */
  itemAt(event) {
    return /** @type {Item | undefined} */ (this.items[Math.floor((event.clientY - this.rows.getBoundingClientRect().top) / this.height)]);
  }

  /** @param {MouseEvent} event */
  click(event) {
    const item = this.itemAt(event);
    if (item === undefined) return;
    this.active = this.items.indexOf(item);
    this.act(item, "click");
  }

  /**
   * Act on KEY, and return whether it was ours.
   * @param {string} key
   */
  press(key) {
    const page = Math.max(1, Math.floor(this.port.clientHeight / this.height) - 1);
    const steps = new Map([["ArrowUp", -1], ["ArrowDown", 1], ["PageUp", -page], ["PageDown", page], ["Home", -Infinity], ["End", Infinity]]);
    const step = steps.get(key);
    if (this.items.length === 0 || (step === undefined && key !== "Enter" && key !== " ")) return false;
    this.active = Math.max(0, Math.min(this.active + (step ?? 0), this.items.length - 1));
    this.act(this.items[this.active], step !== undefined ? "arrow" : key === "Enter" ? "enter" : "click");
    this.reveal();
    return true;
  }
}
