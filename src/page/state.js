/* What the page shows, as its URL has it.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* exported FIRST_STATE, parseState, parseStretch, refuseStretch, spellState */
"use strict";

/**
 * Everything is named, not numbered, so that it holds for a page that is made again.
 * @typedef {object} State
 * @property {string} metric Or "" for the first.
 * @property {Stretch | null} time
 * @property {string[]} task The ids of tracks, or none for all.
 * @property {boolean} idle Whether idle threads count, unlike at first; or the reverse.
 * @property {boolean} compare Whether the baseline is the next two, rather than another profile.
 * @property {Stretch | null} baseTime
 * @property {string[]} baseTask
 * @property {Stretch | null} view What the timeline spans.
 * @property {boolean} unfold Whether idle threads have tracks.
 * @property {string[]} zoom
 * @property {boolean} callers
 * @property {string[]} callerZoom
 * @property {string} search
 * @property {string} function
 * @property {string} sort A column, after a minus for the other order; or "".
 * @property {boolean} share
 * @property {boolean} before Whether widths are those of the baseline.
 * @property {string} theme Dark, light, or "" for the system's.
 */

/** @type {State} */
const FIRST_STATE = {
  metric: "", time: null, task: [], idle: false, compare: false, baseTime: null, baseTask: [], view: null, unfold: false,
  zoom: [], callers: false, callerZoom: [], search: "", function: "", sort: "", share: false, before: false, theme: "",
};

/**
 * Return the stretch that TEXT gives as for --time, or null.
 * @param {string} text
 * @returns {Stretch | null}
 */
function parseStretch(text) {
  const ends = /^(\d*\.?\d*)-(\d*\.?\d*)$/.exec(text);
  if (!ends) return null;
  const [from, to] = [ends[1] || 0, ends[2] || Infinity].map((seconds) => Math.round(Number(seconds) * 1e9));
  return from < to ? [from, to] : null;
}

/** @param {string} text */
function refuseStretch(text) {
  return `“${text}” is no stretch; give seconds, the earlier first, such as 1.5-2.`;
}

/** @param {Stretch} stretch */
function spellStretch(stretch) {
  return stretch.map((time) => (time === Infinity ? "" : (time / 1e9).toFixed(9).replace(/\.?0+$/, ""))).join("-");
}

/**
 * What cannot be read is as at first.
 * @param {string} hash
 * @returns {State}
 */
function parseState(hash) {
  const given = new URLSearchParams(hash.slice(1));
  const entries = Object.entries(FIRST_STATE).map(([name, first]) => {
    const text = given.get(name);
    if (text === null) return [name, first];
    if (first === null) return [name, parseStretch(text)];
    if (Array.isArray(first)) return [name, given.getAll(name)];
    return [name, typeof first === "boolean" ? text === "1" : text];
  });
  return Object.fromEntries(entries);
}

/** @param {State} state */
function spellState(state) {
  const given = new URLSearchParams();
  for (const [name, value] of Object.entries(state)) {
    if (!value) continue;
    if (FIRST_STATE[/** @type {keyof State} */ (name)] === null) given.append(name, spellStretch(/** @type {Stretch} */ (value)));
    else for (const each of [value].flat()) given.append(name, each === true ? "1" : String(each));
  }
  return `#${given}`;
}

/**
 * Show the page with CHANGES.  They are a step in the browser's history, amend the last step, or are
 * not for the history yet.
 * @typedef {(changes: Partial<State>, how?: "step" | "amend" | "preview") => void} Change
 */
