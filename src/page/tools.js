/* Small things that all of the page uses.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* exported addTo, compareText, element, numbering, part, penFor, remembering */
"use strict";

/** @param {string} id */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Make an element; KIND is a tag, and any classes after dots.  Strings among CONTENTS become text, never markup.
 * @param {string} kind
 * @param {...(string | Node)} contents
 */
function element(kind, ...contents) {
  const [tag, ...classes] = kind.split(".");
  const made = document.createElement(tag);
  if (classes.length > 0) made.className = classes.join(" ");
  made.append(...contents);
  return made;
}

/**
 * Give CANVAS these sizes in pixels of the page, and return a pen that paints whole dots of the screen.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 * @returns {(colour: string, left: number, top: number, right: number, bottom: number) => void}
 */
function penFor(canvas, width, height) {
  /** @type {(length: number) => number} */
  const dots = (length) => Math.round(length * devicePixelRatio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  canvas.width = dots(width);
  canvas.height = dots(height);
  let last = "";
  return (colour, left, top, right, bottom) => {
    if (colour !== last) context.fillStyle = last = colour;
    context.fillRect(dots(left), dots(top), Math.max(1, dots(right) - dots(left)), Math.max(1, dots(bottom) - dots(top)));
  };
}

/**
 * Return COMPUTE, which is not called again while its arguments stay the same.
 * @template {unknown[]} Values
 * @template Result
 * @param {(...values: Values) => Result} compute
 * @returns {(...values: Values) => Result}
 */
function remembering(compute) {
  /** @type {{values: Values, result: Result} | undefined} */
  let last;
  return (...values) => {
    if (!last || last.values.some((value, index) => value !== values[index])) last = { values, result: compute(...values) };
    return last.result;
  };
}

/**
 * @template Key, Value
 * @param {Map<Key, Value[]>} groups
 * @param {Key} key
 * @param {Value} value
 */
function addTo(groups, key, value) {
  if (!groups.get(key)?.push(value)) groups.set(key, [value]);
}

/**
 * Order two names alike in every locale.
 * @param {string} a
 * @param {string} b
 */
function compareText(a, b) {
  return Number(a > b) - Number(a < b);
}

/** Return a function that gives each name back, with a number if it has had that before. */
function numbering() {
  /** @type {Map<string, number>} */
  const uses = new Map();
  return (/** @type {string} */ name) => {
    let count = uses.get(name) ?? 0;
    let unique = name;
    while (uses.has(unique)) unique = `${name} #${++count}`;
    uses.set(unique, 1).set(name, Math.max(count, 1));
    return unique;
  };
}
