/* The sentences that say what is shown, and what could not be seen.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global ALWAYS, Comparison, FIRST_STATE, GROUPED, STATE_KINDS, abbreviate, amount, counted, element, parseStretch, part, percent, period, refuseStretch, remembering, seconds, stretchOf, ticksOf */
/* exported Summary */
"use strict";

/** @type {[string, string[]][]} The kinds of the frames that stacks end in, by what the thread did; all others are user code. */
const MODES = [["kernel", ["kernel", "system"]], ["waiting", ["blocked", "queued"]], ["not sampled", ["unsampled"]]];

class Summary {
  /**
   * @param {Model} model
   * @param {Change} change
   */
  constructor(model, change) {
    this.model = model;
    this.showFacts = remembering(this.facts.bind(this));
    this.showComparison = remembering(this.comparison.bind(this));
    this.showModes = remembering(this.modes.bind(this));
    this.wholeOf = remembering((/** @type {Run} */ run, /** @type {boolean} */ withIdle) => run.select(model.threads[0].choose([], withIdle).chosen, null).stacks);
    /** @type {State} */
    this.state = FIRST_STATE;
    part("idle").addEventListener("click", () => change({ idle: !this.state.idle }));

    const { recordings } = model.data;
    const warnings = recordings.flatMap(({ account }) => account).filter(([, isWarning]) => isWarning).length;
    part("account-button").textContent = warnings > 0 ? `Account: ${counted(warnings, "warning")}` : "Account";
    part("account-button").classList.toggle("warning", warnings > 0);
    part("remarks").replaceChildren(...recordings.flatMap(({ account, times }, index) => [
      element("h2", index === 0 ? "This run" : "The baseline's run"),
      ...account.map(([text, isWarning]) => (isWarning ? element("p.warning", `Warning: ${text}`) : element("p", text))),
      ...account.length > 0 ? [] : [element("p", "This profile has no account: it is a sum, another tool's, older, or of a run that was going on.")],
      element("p", times ? `Times are kept to ${seconds(times.tick)}.` : "It has no times, so it cannot be cut by time."),
    ]));
  }

  /** @param {View} view */
  show(view) {
    const { state, metric, selected, zoomed, side, zoom, callees, isNarrowed } = view;
    const { run } = selected[0].stacks;
    const whole = this.wholeOf(run, view.withIdle || selected[0].hasIdle);
    this.state = state;
    document.title = `${(part("title").textContent = titleOf(whole))} – flame graph`;
    this.showFacts(metric, selected[0]);
    this.showComparison(metric, selected[0], selected[1], state.compare ? this.describe(state.baseTime, state.baseTask) : "");
    this.showModes(metric, zoomed[0], view.trackMetric);
    part("zoomed").textContent = [
      view.missing !== undefined && `No ${shorten(view.missing)} here.`,
      view.isZoomed && `In ${shorten((zoom.parent ? zoom : callees).func.name)}:`,
    ].filter(Boolean).join(" ");

    const what = this.describe(state.time, state.task);
    part("selection").textContent = isNarrowed ? `${what}: ${percent(selected[0].stacks.weight, whole.weight)} of the ${run.times?.isCut || run.filter ? "page" : "run"}'s ${metric.event}` : "";
    const { idle } = selected[0];
    const idleWeight = idle.reduce((a, b) => a + b, 0);
    part("idle").hidden = idle.length === 0 && !(view.withIdle && this.model.threads[0].isIdle.includes(true));
    part("idle").textContent = view.withIdle ? "With idle threads" : `Without ${counted(idle.length, "idle thread")} (${amount(metric, idleWeight)})`;
    part("nothing").hidden = selected[side].stacks.weight > 0;
    part("nothing").textContent = isNarrowed ? `There is no ${metric.event} in ${what}.` : "There are no samples; the account may say why.";
  }

  /**
   * Say what the HASH of a link, which has led to VIEW, asks for in vain.
   * @param {View} view
   * @param {string} hash
   */
  doubt({ state, row }, hash) {
    const given = new URLSearchParams(hash.slice(1));
    part("notice").textContent = [
      ...["time", "baseTime", "view"].map((name) => given.get(name)).map((text) => text && !parseStretch(text) && refuseStretch(text)),
      state.metric && !this.model.metricCalled(state.metric) && `This profile has no metric “${state.metric}”.`,
      state.function && row < 0 && `This metric has no function “${state.function}”.`,
    ].filter(Boolean).join(" ");
  }

  /**
   * Return the stretch that TIME comes to, and the tracks with these IDS, in words.
   * @param {Stretch | null} time
   * @param {string[]} ids
   */
  describe(time, ids) {
    const { times, threads } = this.model;
    const names = ids.map((id) => (threads[0].byId.has(id) ? id : `${id} (not in this profile)`));
    return [
      time && (times ? period(stretchOf(times, ticksOf(times, time))) : "all times, as the profile has none"),
      names.length > 2 ? counted(names.length, "track") : names.join(" and "),
    ].filter(Boolean).join(", ") || "the whole run";
  }

  /**
   * @param {Metric} metric
   * @param {Selected} selected
   */
  facts(metric, { stacks, samples, lost, ticks }) {
    const { weight, run: { data, times, filter } } = stacks;
    const [from, to] = times && ticks !== ALWAYS ? stretchOf(times, ticks) : [0, data.seconds * 1e9];
    const cut = stacks.weightCut();
    part("facts").textContent = [
      metric.isTime || metric.eventUnit ? `${amount(metric, weight)} of ${metric.event}` : amount(metric, weight),
      to > from && `${seconds(to - from)} elapsed`,
      times?.isCut && `cut to ${period(stretchOf(times, ALWAYS))}`,
      filter && `cut by ${filter}`,
      (samples > 0 || weight === 0) && counted(samples, "sample"),
      lost > 0 && `${GROUPED.format(lost)} lost`,
      weight > 0 && (data.marksCuts || cut > 0) && `${percent(weight - cut, weight)} whole stacks`,
    ].filter(Boolean).join(" · ");
  }

  /**
   * @param {Metric} metric
   * @param {Selected} now
   * @param {Selected | undefined} before
   * @param {string} range What the baseline is, if it is of this profile.
   */
  comparison(metric, now, before, range) {
    const line = part("comparison");
    line.hidden = !before;
    if (!before) return;
    const weights = [now.stacks.weight, before.stacks.weight];
    const noun = range ? "selection" : "profile";

    // Another profile may have other ticks, or end earlier.
    const { times } = before.stacks.run;
    const got = times ? period(stretchOf(times, before.ticks)) : "all of it, as it has no times";
    const remark = range || (before.ticks !== ALWAYS || now.ticks !== ALWAYS || times?.isCut ? got : "");
    line.textContent = line.title = [
      `Baseline${remark && ` (${remark})`}: ${amount(metric, weights[1])}.`,
      `Change: ${new Comparison(metric, [now, before], false).describe(weights)}.`,
      now.lostWeight + before.lostWeight > 0 &&
        `Lost or throttled samples leave out about ${amount(metric, now.lostWeight)} of this ${noun} and ${amount(metric, before.lostWeight)} of the baseline.`,
      `${percent(before.stacks.weightGone(now.stacks), weights[1])} of the baseline is in stacks that this ${noun} lacks.`,
    ].filter(Boolean).join(" ");
  }

  /**
   * What a run never shows may not have been sampled, so that is not given as zero.
   * @param {Metric} metric
   * @param {Stacks} stacks
   * @param {Metric} fullest The metric that has waits, if any does.
   */
  modes(metric, stacks, fullest) {
    const { funcs, kinds } = stacks.run;
    // Another tool's time may be spent anywhere.
    part("modes").hidden = metric.isTime && !metric.event.endsWith("-clock") && !STATE_KINDS.some((kind) => kinds.has(kind));
    const selves = stacks.selfByFunc();
    const weights = MODES.map(([, own]) => funcs.reduce((sum, { kind }, index) => sum + (own.includes(kind) ? selves[index] : 0), 0));
    /** @type {(name: string, weight: number) => HTMLElement} */
    const item = (name, weight) => element("span", `${name} `, element("strong", percent(weight, stacks.weight), element("span", ` (${amount(metric, weight)})`)));
    const items = [item("user", weights.reduce((rest, weight) => rest - weight, stacks.weight))];
    MODES.forEach(([name, own], index) => {
      if (own.some((kind) => kinds.has(kind)) || (metric.event === "wall" && index < 2)) items.push(item(name, weights[index]));
      else if (name === "kernel" && metric.event !== "wait") items.push(element("span", "kernel: no samples"));
      else if (name === "waiting" && metric.isTime) items.push(element("span", fullest === metric ? "waiting: not recorded" : "waiting: see wall"));
    });
    part("modes").replaceChildren(...items);
  }
}

/** @param {string} name */
function shorten(name) {
  return abbreviate([name], 30)[0];
}

/** @param {Stacks} stacks */
function titleOf({ run, total }) {
  const tasks = run.childrenOf(0).filter((node) => total[node] > 0).sort((a, b) => total[b] - total[a]);
  const names = tasks.slice(0, 3).map((node) => run.funcOf(node).name).join(", ");
  return tasks.length > 3 ? `${names} and ${tasks.length - 3} more` : names || "No samples";
}
