/* ESLint's recommended rules, and none of the ways to turn text into markup or code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

"use strict";

const js = require("@eslint/js");
const globals = require("globals");

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }));

module.exports = [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-var": "error", "prefer-const": "error", strict: ["error", "global"] } },
  {
    files: ["src/page/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: { "no-restricted-properties": ["error", ...markup] },
  },
  {
    files: ["tests/export/*.js", "bench/*.js", ".ci/js/*.js"],
    languageOptions: { sourceType: "commonjs", globals: { ...globals.node, ...globals.browser } },
  },
];
