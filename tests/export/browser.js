/* Driving headless Chromium through its debugging pipe.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

"use strict";

const { spawn } = require("child_process");
const fs = require("fs");
const path = require("path");
const { pathToFileURL } = require("url");

/** One tab.  PROBLEMS gathers its exceptions, complaints and requests. */
class Browser {
  /** The browser keeps its own files in the current folder. */
  constructor() {
    const flags = [
      "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
      "--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--window-size=1280,800",
      `--user-data-dir=${fs.mkdtempSync(path.resolve("chromium-"))}`,
    ];
    if (process.getuid() === 0) flags.push("--no-sandbox");
    this.child = spawn("chromium", [...flags, "about:blank"], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    this.exited = new Promise((resolve) => this.child.on("exit", resolve));
    this.exited.then(() => this.waiting.forEach((settle) => settle({ error: { message: "chromium has gone" } })));
    this.waiting = new Map();
    this.problems = [];
    this.lastId = 0;

    let unread = "";
    this.child.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      messages.forEach((message) => this.receive(JSON.parse(message)));
    });
  }

  receive(message) {
    const { id, method, params } = message;
    this.waiting.get(id ?? method)?.(message);
    this.waiting.delete(id ?? method);
    if (method === "Runtime.exceptionThrown" || method === "Log.entryAdded" ||
        (method === "Network.requestWillBeSent" && params.request.url !== this.url)) {
      this.problems.push(JSON.stringify(params));
    }
  }

  /** Return the result of the command with this id, or wait for this event. */
  answer(key) {
    return new Promise((resolve, reject) => {
      this.waiting.set(key, ({ error, result }) => (error ? reject(new Error(error.message)) : resolve(result)));
    });
  }

  send(method, params = {}) {
    const id = ++this.lastId;
    this.child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.session })}\0`);
    return this.answer(id);
  }

  async open(file) {
    if (!this.session) {
      const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
      this.session = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
      for (const domain of ["Page", "Runtime", "Log", "Network"]) await this.send(`${domain}.enable`);
    }
    this.url = pathToFileURL(file).href;
    await Promise.all([this.answer("Page.loadEventFired"), this.send("Page.navigate", { url: this.url })]);
  }

  /** Return what ACTION returns when it is called in the page. */
  async run(action, ...values) {
    const expression = `(${action})(...${JSON.stringify(values)})`;
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  text(selector) {
    return this.run((wanted) => document.querySelector(wanted).innerText, selector);
  }

  /** Return the labels of the graph, each with its middle and its percentage of the width. */
  boxes() {
    return this.run(() => [...document.querySelectorAll("#labels div")].map((label) => {
      const { left, top, width, height } = label.getBoundingClientRect();
      const share = (100 * width) / document.querySelector("#graph").clientWidth;
      return { name: label.textContent, x: left + width / 2, y: top + height / 2, share };
    }));
  }

  /** Return the red, green and blue of the canvas at BOX. */
  colour(box) {
    return this.run(({ x, y }) => {
      const canvas = document.querySelector("#canvas");
      const { left, top } = canvas.getBoundingClientRect();
      return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data.slice(0, 3)];
    }, box);
  }

  hover({ x, y }) {
    return this.send("Input.dispatchMouseEvent", { type: "mouseMoved", x, y });
  }

  async click({ x, y }) {
    for (const type of ["mousePressed", "mouseReleased"]) {
      await this.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
    }
  }

  async clickOn(selector) {
    const { x, y } = await this.run((wanted) => document.querySelector(wanted).getBoundingClientRect().toJSON(), selector);
    await this.click({ x: x + 5, y: y + 5 });
  }

  async press(...keys) {
    for (const key of keys) {
      await this.send("Input.dispatchKeyEvent", { type: "keyDown", key, text: key.length === 1 ? key : undefined });
      await this.send("Input.dispatchKeyEvent", { type: "keyUp", key });
    }
  }

  /** Call USE with a new browser, and see that it ends. */
  static async with(use) {
    const browser = new Browser();
    try {
      await use(browser);
    } finally {
      browser.session = undefined;
      await browser.send("Browser.close").catch(() => browser.child.kill());
      await browser.exited;
    }
  }
}

module.exports = { Browser };
