/* Finding the names that a search asks for.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global remembering */
/* exported Search */
"use strict";

/** A regular expression can take for ever, so it runs in a worker, for at most this many milliseconds. */
const PATIENCE = 1500;

/** This is the whole of the worker.  It is sent the names, and then expressions; it says when it starts on each. */
function matchNames() {
  /** @type {string[]} */
  let names = [];
  addEventListener("message", ({ data }) => {
    if (Array.isArray(data)) {
      names = data;
      return;
    }
    postMessage(null);
    postMessage(names.filter((name) => data.test(name)));
  });
}

/**
 * @typedef {object} Found
 * @property {Set<string> | null} names Null if there is no search, or no answer.
 * @property {string} trouble Why there is no answer, or "".
 * @property {boolean} [isBusy]
 */

class Search {
  /**
   * @param {Metric[]} metrics
   * @param {() => void} tell Called when FOUND has changed by itself.
   */
  constructor(metrics, tell) {
    this.names = remembering(() => [...new Set(metrics.flatMap(({ runs }) => runs.flatMap((run) => run.functions.slice(1).map(([name]) => name))))]);
    this.tell = tell;
    this.text = "";
    /** @type {Found} */
    this.found = { names: null, trouble: "" };
    /** @type {Worker | null} */
    this.worker = null;
    this.timer = 0;
    this.source = remembering(() => URL.createObjectURL(new Blob([`(${matchNames})()`], { type: "text/javascript" })));
  }

  /**
   * C++ names are full of what regular expressions take for operators, so
   * TEXT is one only if no name holds it as it is.
   * @param {string} text
   */
  ask(text) {
    if (text.trim() === this.text) return;
    if (this.found.isBusy) this.stop();
    this.text = text.trim();
    const lower = this.text.toLowerCase();
    const names = lower ? this.names().filter((name) => name.toLowerCase().includes(lower)) : null;
    if (!names || names.length > 0 || !/[\\^$.*+?()[\]{}|]/.test(lower)) {
      this.found = { names: names && new Set(names), trouble: "" };
      return;
    }
    try {
      this.start(new RegExp(this.text, "i"));
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      this.found = { names: null, trouble: `Invalid expression: ${error.message.split(": ").pop()?.toLowerCase()}` };
    }
  }

  /** @param {RegExp} pattern */
  start(pattern) {
    if (!this.worker) {
      this.worker = new Worker(this.source());
      this.worker.postMessage(this.names());
    }
    this.worker.onmessage = ({ data }) => {
      clearTimeout(this.timer);
      if (data) this.finish({ names: new Set(data), trouble: "" });
      else this.timer = window.setTimeout(() => this.giveUp(), PATIENCE);
    };
    this.worker.onerror = () => this.giveUp();
    this.worker.postMessage(pattern);
    this.found = { names: this.found.names, trouble: "", isBusy: true };
  }

  giveUp() {
    this.stop();
    this.finish({ names: null, trouble: "This expression takes too long; avoid a repetition within another, as in (a+)*" });
  }

  /** @param {Found} found */
  finish(found) {
    this.found = found;
    this.tell();
  }

  stop() {
    clearTimeout(this.timer);
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    this.worker = null;
  }
}
