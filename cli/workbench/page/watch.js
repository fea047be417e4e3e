// Following one search after another. What the last one found stays in view until the next has something to show.

import { call, messageOf, solve } from "./api.js";

const LONGEST_TRAIL = 5;

export class Watch {
  /** @type {import("./api.js").Board | null} */
  board = null;
  /** @type {import("./api.js").Answer | null} */
  answer = null;
  /** @type {import("./api.js").Progress | null} Only while a search takes a while. */
  progress = null;
  /** @type {import("./api.js").Progress[]} Its last few improvements. */
  trail = [];
  /** @type {import("./api.js").Demand[]} */
  conflict = [];
  /** @type {string | null} */
  error = null;
  command = "";
  /** Whether all this is about the latest question, and final. */
  isAnswered = false;

  #onChange;
  #abort = new AbortController();
  /** @type {import("./api.js").Solving | null} */
  #request = null;
  /** @type {import("./api.js").Board | null} */
  #pinned = null;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {import("./api.js").Solving} request */
  async follow(request) {
    this.leave();
    this.#request = request;
    const { signal } = this.#abort;
    try {
      for await (const event of solve(request, signal)) {
        if (signal.aborted) return;
        this.#take(event);
      }
    } catch (error) {
      if (!signal.aborted) this.#take({ error: messageOf(error) });
    }
  }

  async stop() {
    if (this.#request) await call("stop", this.#request);
  }

  /** The server would otherwise give the answer that it remembers. */
  async searchAgain() {
    const request = this.#request;
    if (!request) return;
    await call("forget", request);
    if (request === this.#request) await this.follow(request);
  }

  leave() {
    this.#abort.abort();
    this.#abort = new AbortController();
    Object.assign(this, { isAnswered: false, trail: [], conflict: [] });
    this.#request = null;
  }

  /** For another set, whose tiles have other numbers. */
  clear() {
    this.leave();
    Object.assign(this, { board: null, answer: null, progress: null, error: null, command: "" });
  }

  /** @param {import("./api.js").Event} event */
  #take({ question, progress, answer, conflict, error }) {
    if (question) {
      [this.#pinned, this.command, this.error] = [question.board, question.command, null];
      this.board ??= question.board;
    } else if (progress) this.#advance(progress);
    else if (answer) Object.assign(this, { answer, board: answer.board, progress: null, isAnswered: true });
    else if (conflict) this.conflict = conflict;
    else Object.assign(this, { error, answer: null, progress: null, command: "", isAnswered: true });
    this.#onChange();
  }

  /** @param {import("./api.js").Progress} progress */
  #advance(progress) {
    this.board = progress.board ?? (this.trail.length ? this.board : this.#pinned);
    if (progress.text !== this.trail.at(-1)?.text) this.trail = [...this.trail, progress].slice(-LONGEST_TRAIL);
    Object.assign(this, { progress, answer: null });
  }
}
