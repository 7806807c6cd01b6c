/* Processes and threads, by names that another run has too.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* global numbering */
/* exported Threads, renamedPair */
"use strict";

/**
 * @typedef {object} Track A process or a thread.
 * @property {string} id
 * @property {string} name
 * @property {string} number Its rank, pid or tid, for people.
 * @property {number[]} threads
 * @property {Track[]} children The threads of a process that has several.
 */

/**
 * Builds to be compared often have two names.  So if each list has just one that the other lacks, return that pair.
 * @param {string[][]} lists
 */
function renamedPair(lists) {
  const [now, before] = lists.map((own, index) => {
    const others = new Set(lists[1 - index]);
    return [...new Set(own)].filter((name) => !others.has(name));
  });
  return now.length === 1 && before.length === 1 ? [now[0], before[0]] : [];
}

class Threads {
  /**
   * @param {Recording} recording
   * @param {Recording} model Whose names to go by.
   */
  constructor(recording, model) {
    const [now, before] = renamedPair([model, recording].map(({ threads }) => threads.map((thread) => thread[1])));
    /** @type {(name: string) => string} */
    const called = (name) => (name === before ? now : name) || "[unnamed]";
    const numbered = numbering();
    /** @type {Track[]} */
    this.processes = [];
    this.isIdle = recording.threads.map((thread) => thread[6]);
    recording.threads.forEach(([index, processName, name, pid, tid, rank], thread) => {
      const process = (this.processes[index] ??= {
        id: numbered(called(processName)),
        name: called(processName),
        number: rank >= 0 ? `rank ${rank}` : String(pid || ""),
        threads: [],
        children: [],
      });
      process.threads.push(thread);
      process.children.push({ id: numbered(`${process.id}/${called(name)}`), name: called(name), number: String(tid || ""), threads: [thread], children: [] });
    });
    this.byId = new Map(this.processes.flatMap((process) => [process, ...process.children]).map((track) => [track.id, track]));
    for (const process of this.processes) if (process.children.length === 1) process.children = [];
  }

  /**
   * Return the threads of the tracks with these IDS, or of all.  As in the report, a track's idle
   * threads count only WITH_IDLE or if it has no others; the rest of them are left out.
   * @param {string[]} ids
   * @param {boolean} withIdle
   */
  choose(ids, withIdle) {
    const groups = ids.length > 0 ? ids.map((id) => this.byId.get(id)?.threads ?? []) : [[...this.isIdle.keys()]];
    const chosen = new Set(groups.flatMap((threads) => {
      const active = threads.filter((thread) => !this.isIdle[thread]);
      return withIdle || active.length === 0 ? threads : active;
    }));
    return { chosen: [...chosen], leftOut: [...new Set(groups.flat())].filter((thread) => !chosen.has(thread)) };
  }
}
