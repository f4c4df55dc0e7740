// The answer to one query: a line about it, and its grid.

import { fill, h } from "../lib/dom.js";
import { counted, month } from "../lib/format.js";
import { library } from "../lib/library.js";
import { turns } from "../lib/pace.js";
import { getAnswer } from "./answers.js";
import { Grid } from "./grid.js";
import { failure, nothingFound } from "./nothing.js";
import { timeline } from "./timeline.js";

/** @typedef {import("./answers.js").Answer} Answer */

/** Each time that the end comes near, this many times as many results are asked for. */
const GROWTH = 3;

export class Column {
  /** @type {string | undefined} */
  query;
  /** @type {Answer | undefined} */
  answer;
  busy = false;
  nextTurn = turns();
  title = h("h1", { "aria-live": "polite" });
  note = h("small");
  notice = h("div", { class: "notice" });
  grid = new Grid(() => this.followGrid());
  timeline = timeline(this.grid);
  element = h(
    "section",
    { class: "column" },
    h("header", {}, this.title, this.note),
    h("div", { class: "body" }, this.grid.element, this.timeline.element, this.notice),
  );

  followGrid() {
    this.timeline.update();
    const { scrollTop, scrollHeight, clientHeight } = this.grid.element;
    if (!this.answer || this.busy || !clientHeight) return;
    const bookmark = (this.answer.bookmark = this.grid.bookmark);
    if (!this.answer.ranked) fill(this.note, bookmark && month(bookmark.date));
    if (this.answer.asked && scrollTop + 1.5 * clientHeight > scrollHeight)
      this.load(GROWTH * this.answer.asked);
  }

  /** @param {Answer} answer */
  present(answer) {
    const { entries, ranked, asked, how, bookmark } = answer;
    if (answer !== this.answer) this.grid.show(entries, !ranked, bookmark);
    this.answer = answer;
    const noun = ranked
      ? "result"
      : entries.some(({ kind = "image" }) => kind !== "image")
        ? "item"
        : "picture";
    fill(
      this.title,
      entries.length > 0 && (asked ? "Best matches" : counted(entries.length, noun)),
    );
    fill(this.note, entries.length > 0 && how);
    fill(this.notice, !entries.length && nothingFound());
  }

  /** @param {unknown} error */
  presentFailure(error) {
    this.answer = undefined;
    this.grid.show([], false, undefined);
    fill(this.title);
    fill(this.note);
    fill(
      this.notice,
      library.info?.items === 0 && !library.trouble
        ? nothingFound()
        : failure(error, () => this.load()),
    );
  }

  /** @param {number} [count] of results */
  async load(count) {
    const turn = this.nextTurn();
    this.element.ariaBusy = String((this.busy = true));
    try {
      const answer = await getAnswer(this.query ?? "", count);
      if (!turn.aborted) this.present(answer);
    } catch (error) {
      if (!turn.aborted) this.presentFailure(error);
    }
    if (turn.aborted) return;
    this.element.ariaBusy = String((this.busy = false));
    this.followGrid();
  }

  /** @param {URLSearchParams} query */
  async show(query) {
    if (String(query) === this.query) return;
    this.query = String(query);
    await this.load();
  }

  /** Catches up with the index. A ranking is left to stand until indexing ends. */
  async refresh() {
    const { answer } = this;
    const { revision, running } = library.indexing;
    if (this.query === undefined || this.busy || library.trouble) return;
    if (answer?.entries.length && (answer.revision === revision || (answer.ranked && running)))
      return;
    await this.load();
  }
}
