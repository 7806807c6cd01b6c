/* Driving headless Chromium through its debugging pipe.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

"use strict";

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{id?: number, method?: string, params?: any, result?: any, error?: {message: string}}} Message
 */

/** One tab.  PROBLEMS gathers its exceptions, complaints and requests. */
class Browser {
  /** The browser keeps its own files in the current folder. */
  constructor() {
    const flags = [
      "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
      "--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--window-size=1280,800",
      `--user-data-dir=${fs.mkdtempSync(path.resolve("chromium-"))}`,
    ];
    if (process.getuid?.() === 0) flags.push("--no-sandbox");
    this.child = spawn("chromium", [...flags, "about:blank"], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    this.exited = new Promise((resolve) => this.child.on("exit", resolve));
    this.exited.then(() => this.waiting.forEach((settle) => settle({ error: { message: "chromium has gone" } })));
    /** @type {Map<number | string, (message: Message) => void>} */
    this.waiting = new Map();
    /** @type {string[]} */
    this.problems = [];
    this.lastId = 0;
    this.url = "";
    /** @type {string | undefined} */
    this.session = undefined;
    this.commands = /** @type {import("node:stream").Writable} */ (this.child.stdio[3]);

    let unread = "";
    const replies = /** @type {import("node:stream").Readable} */ (this.child.stdio[4]);
    replies.setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop() ?? "";
      messages.forEach((message) => this.receive(JSON.parse(message)));
    });
  }

  /** @param {Message} message */
  receive(message) {
    const { id, method = "", params } = message;
    this.waiting.get(id ?? method)?.(message);
    this.waiting.delete(id ?? method);
    if (method === "Runtime.exceptionThrown" || method === "Log.entryAdded" ||
        (method === "Network.requestWillBeSent" && params.request.url !== this.url && !params.request.url.startsWith("blob:"))) {
      this.problems.push(JSON.stringify(params));
    }
  }

  /**
   * Return the result of the command with this id, or wait for this event.
   * @param {number | string} key
   * @returns {Promise<any>}
   */
  answer(key) {
    return new Promise((resolve, reject) => {
      this.waiting.set(key, ({ error, result }) => (error ? reject(new Error(error.message)) : resolve(result)));
    });
  }

  /** @param {string} method */
  send(method, params = {}) {
    const id = ++this.lastId;
    this.commands.write(`${JSON.stringify({ id, method, params, sessionId: this.session })}\0`);
    return this.answer(id);
  }

  /**
   * @param {string} file
   * @param {string} hash
   */
  async open(file, hash = "") {
    if (!this.session) {
      const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
      this.session = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
      for (const domain of ["Page", "Runtime", "Log", "Network"]) await this.send(`${domain}.enable`);
    }
    this.url = pathToFileURL(file).href;
    await this.navigate("about:blank");
    await this.navigate(this.url + hash);
  }

  /** @param {string} url */
  navigate(url) {
    return Promise.all([this.answer("Page.loadEventFired"), this.send("Page.navigate", { url })]);
  }

  /** Wait until the page has been painted again, and has done with any search. */
  settle() {
    return this.run(async () => {
      do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      while (document.querySelector("[aria-busy=true]"));
    });
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {number} deviceScaleFactor
   */
  resize(width, height, deviceScaleFactor) {
    return this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor, mobile: false });
  }

  /**
   * Return the edges of the first element that matches SELECTOR and has TEXT.
   * @param {string} selector
   * @returns {Promise<DOMRect>}
   */
  edges(selector, text = "") {
    return this.run((wanted, words) => {
      const found = [...document.querySelectorAll(wanted)].find((each) => each.textContent?.includes(words));
      if (!found) throw new Error(`no ${wanted} has '${words}'`);
      return found.getBoundingClientRect().toJSON();
    }, selector, text);
  }

  /**
   * Return the rows that are drawn of a LIST, each as the texts of its cells.
   * @param {string} list
   */
  rows(list) {
    return this.run((wanted) => [...document.querySelectorAll(`${wanted} [role=option]`)].map((row) => [...row.children].map((cell) => cell.textContent ?? "")), list);
  }

  /**
   * Return the red, green and blue that the canvas at POINT has there.
   * @param {Point} point
   */
  pixel(point) {
    return this.run(({ x, y }) => {
      const canvas = /** @type {HTMLCanvasElement} */ (document.elementsFromPoint(x, y).find((each) => each instanceof HTMLCanvasElement));
      const { left, top } = canvas.getBoundingClientRect();
      // Reading the page's own canvas would bring a warning.
      const pen = new OffscreenCanvas(1, 1).getContext("2d");
      pen?.drawImage(canvas, Math.round(left - x), Math.round(top - y));
      return [...pen?.getImageData(0, 0, 1, 1).data.slice(0, 3) ?? []];
    }, point);
  }

  /**
   * @param {string} type
   * @param {Point} point
   */
  mouse(type, { x, y }) {
    return this.send("Input.dispatchMouseEvent", { type, x, y, button: "left", buttons: Number(type !== "mouseReleased"), clickCount: 1 });
  }

  /**
   * Drag over the timeline, between two parts of its width.
   * @param {number} from
   * @param {number} to
   */
  async drag(from, to) {
    const { left, top, width } = await this.edges("#overview");
    const [start, end] = [from, to].map((part) => ({ x: left + part * width, y: top + 5 }));
    await this.mouse("mousePressed", start);
    await this.mouse("mouseMoved", end);
    await this.mouse("mouseReleased", end);
  }

  /**
   * Return what ACTION returns when it is called in the page.
   * @template {unknown[]} Values
   * @template Result
   * @param {(...values: Values) => Result} action
   * @param {Values} values
   * @returns {Promise<Awaited<Result>>}
   */
  async run(action, ...values) {
    const expression = `(${action})(...${JSON.stringify(values)})`;
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  /** @param {string} selector */
  text(selector) {
    return this.run((wanted) => /** @type {HTMLElement} */ (document.querySelector(wanted)).innerText, selector);
  }

  /**
   * Return the middle of the first box called NAME, and its percentage of the width.
   * @param {string} name
   */
  box(name) {
    return this.run((wanted) => {
      const label = [...document.querySelectorAll("#labels div")].find((each) => each.textContent === wanted);
      if (!label?.parentElement) throw new Error(`no box is called ${wanted}`);
      const { left, top, width, height } = label.getBoundingClientRect();
      return { x: left + width / 2, y: top + height / 2, share: (100 * width) / label.parentElement.clientWidth };
    }, name);
  }

  /**
   * Return the red, green and blue of the box called NAME.
   * @param {string} name
   */
  async colour(name) {
    return this.pixel(await this.box(name));
  }

  /**
   * Return the details that pointing at the box called NAME brings up.
   * @param {string} name
   */
  async detailsOf(name) {
    await this.hover(await this.box(name));
    return (await this.text("#details")).replace(/\s+/g, " ");
  }

  /**
   * Check that the box called NAME fills SHARE percent of the width.
   * @param {string} name
   * @param {number} share
   */
  async isWide(name, share, margin = 0.1) {
    const found = (await this.box(name)).share;
    assert.ok(Math.abs(found - share) <= margin, `${name} is ${found}% wide, not ${share}%`);
  }

  /** @param {Point} point */
  hover({ x, y }) {
    return this.send("Input.dispatchMouseEvent", { type: "mouseMoved", x, y });
  }

  /** @param {Point} point */
  async click(point) {
    for (const type of ["mousePressed", "mouseReleased"]) await this.mouse(type, point);
  }

  /** @param {string} selector */
  async clickOn(selector, text = "") {
    const { x, y } = await this.edges(selector, text);
    await this.click({ x: x + 5, y: y + 5 });
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.send("Input.dispatchKeyEvent", { type: "keyDown", key, text: key.length === 1 ? key : undefined, windowsVirtualKeyCode: key === "Tab" ? 9 : 0 });
      await this.send("Input.dispatchKeyEvent", { type: "keyUp", key });
    }
  }

  /**
   * Call USE with a new browser, and see that it ends.
   * @param {(browser: Browser) => Promise<void>} use
   */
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
