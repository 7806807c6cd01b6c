/* The box of details that follows the pointer.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global element, part */
/* exported hideTip, showTip */
"use strict";

/**
 * Show TITLE and ROWS of a term and its text, below EDGES if there is room, and to the right of X.
 * @param {string} title
 * @param {string[][]} rows
 * @param {DOMRect} edges
 * @param {number} x
 */
function showTip(title, rows, edges, x) {
  const tip = part("details");
  tip.replaceChildren(element("h2", title), element("dl", ...rows.flatMap(([term, text]) => [element("dt", term), element("dd", text)])));
  tip.hidden = false;
  tip.style.left = "0";
  const { offsetWidth: width, offsetHeight: height } = tip;
  const fitsBelow = edges.bottom + height + 16 < innerHeight;
  tip.style.left = `${Math.max(0, Math.min(x + 12, innerWidth - width - 8))}px`;
  tip.style.top = `${fitsBelow ? edges.bottom + 8 : Math.max(0, edges.top - height - 8)}px`;
}

function hideTip() {
  part("details").hidden = true;
}
