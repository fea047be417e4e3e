// The workbench: after each change it fetches what the work needs, and shows it all.

import { answerPanel } from "./answer_panel.js";
import { messageOf } from "./api.js";
import { handBar, header, tools, tray } from "./bars.js";
import { byId, h, render } from "./dom.js";
import { Drawing } from "./drawing.js";
import { faultOf } from "./fields.js";
import { completionHeadline, gameHeadline, gamePanel } from "./game_panel.js";
import { pinsOf } from "./keys.js";
import { Playing } from "./playing.js";
import { questionForm } from "./question_form.js";
import { LoadedSet } from "./sets.js";
import { sidesDialog } from "./sides.js";
import { Stage } from "./stage.js";
import { Store } from "./store.js";
import { badge, headlineOf, verdictCard } from "./verdict.js";
import { Watch } from "./watch.js";
import { button, iconButton, row } from "./widgets.js";

const MILLISECONDS_OF_NEWS = 4000;

export class App {
  /** @type {LoadedSet | null} */
  set = null;
  stage = new Stage(byId("board"));
  watch = new Watch(() => this.render());

  #beside = new Stage(byId("completion"));
  /** The keys that `set` was asked for with. */
  #setKeys = "";
  /** @type {string | null} */
  #setError = null;
  /** @type {HTMLDialogElement | null} */
  #dialog = null;
  #newsEnds = 0;

  /** @param {import("./api.js").Start} start */
  constructor(start) {
    /** @type {import("./store.js").Work} */
    const first = {
      keys: start.first.keys,
      opened: start.first.answer,
      search: { seed: 0, time_limit: 60, all_cores: false },
      game: start.first.game ?? { seed: 0, closing: "allow", moves: [] },
      mode: start.first.game ? "play" : "ask",
      isCompleting: false,
    };
    this.start = start;
    this.store = new Store(start.run, first, () => this.update());
    this.drawing = new Drawing(this);
    this.playing = new Playing(this);
  }

  get #isAsking() {
    return this.store.work.mode === "ask";
  }

  /** The library's message, if it refuses the set or the question. */
  get error() {
    return this.#setError ?? (this.#isAsking ? this.watch.error : this.playing.error);
  }

  get conflict() {
    return (this.#isAsking ? this.watch : this.playing.completion).conflict;
  }

  update() {
    const { keys, search, opened } = this.store.work;
    const setKeys = Object.fromEntries(
      ["tiles", ...this.start.reading.map(({ key }) => key)].map((key) => [key, keys[key]]),
    );
    if (JSON.stringify(setKeys) !== this.#setKeys) this.#loadSet(setKeys);
    else if (this.set && !keys.size && !keys.shape) this.store.amend({ keys: { ...keys, ...this.set.data.frame } });
    else if (this.set && this.#isAsking) {
      this.playing.clear();
      this.watch.follow({ ...search, keys, opened });
    } else if (this.set) {
      this.watch.leave();
      this.drawing.reset();
      this.playing.update();
    }
    this.render();
  }

  /** @param {import("./api.js").Opened} opened */
  open({ keys, answer, game }) {
    this.drawing.reset("pin");
    this.store.ask(keys, game ? { game, mode: "play" } : { opened: answer, mode: "ask" });
  }

  /** @param {-1 | 1} step */
  go(step) {
    this.playing.pause();
    this.drawing.reset();
    this.store.go(step);
  }

  /** What goes wrong in it is told to the user. */
  attempt = (/** @type {() => Promise<unknown>} */ act) => {
    act().catch((error) => this.say(messageOf(error), true));
  };

  /**
   * Trouble stays until it is dismissed.
   * @param {string} text
   */
  say(text, isTrouble = false) {
    const dismiss = iconButton("Dismiss", "cross", () => this.say(""));
    render(byId("news"), [
      text && h("p", { class: isTrouble && "trouble" }, h("span", {}, text), isTrouble && dismiss),
    ]);
    clearTimeout(this.#newsEnds);
    if (text && !isTrouble) this.#newsEnds = setTimeout(() => this.say(""), MILLISECONDS_OF_NEWS);
  }

  /** @param {"sides" | "help"} id */
  showDialog(id) {
    this.#dialog = /** @type {HTMLDialogElement} */ (byId(id));
    if (id === "sides") render(this.#dialog, sidesDialog(this));
    this.#dialog.showModal();
  }

  closeDialog() {
    this.#dialog?.close();
  }

  render() {
    const { set, watch, playing } = this;
    const isCompleting = !this.#isAsking && this.store.work.isCompleting && Boolean(playing.game);
    const isSettled = this.#isAsking ? watch.isAnswered : playing.isCurrent && !playing.isThinking;
    const headline = this.#headline();
    Object.assign(document.body.dataset, { mode: this.store.work.mode, settled: isSettled || Boolean(this.#setError) });
    byId("board").classList.toggle("refused", Boolean(this.error));
    byId("completion").hidden = !isCompleting;
    render(byId("controls"), header(this));
    render(byId("question"), questionForm(this));
    render(byId("answer"), set ? (this.#isAsking ? answerPanel : gamePanel)(this) : [this.#withoutSet()]);
    render(byId("tools"), [this.#isAsking ? tools(this) : handBar(this), badge(headline)]);
    render(byId("completion-verdict"), [badge(completionHeadline(this))]);
    render(byId("tray"), tray(this));
    if (this.#dialog?.id === "sides" && this.#dialog.open) render(this.#dialog, sidesDialog(this));
    const board = this.#isAsking ? watch.board : (playing.game?.board ?? null);
    render(
      byId("empty"),
      [this.#whyNoTiles(board)].map((text) => text && h("p", {}, text)),
    );
    this.stage.show(set, board, this.#isAsking ? this.drawing.tool : playing.tool);
    this.#beside.show(set, isCompleting ? playing.completion.board : null, playing.completionTool);
  }

  /** @param {import("./api.js").Keys} keys */
  async #loadSet(keys) {
    const wanted = JSON.stringify(keys);
    [this.set, this.#setKeys, this.#setError] = [null, wanted, null];
    this.watch.clear();
    this.playing.clear();
    this.drawing.reset("pin");
    const set = await LoadedSet.load(keys).catch(messageOf);
    if (wanted !== this.#setKeys) return;
    [this.set, this.#setError] = typeof set === "string" ? [null, set] : [set, null];
    this.update();
  }

  /** @returns {import("./verdict.js").Headline} */
  #headline() {
    if (this.#setError) return { title: "The tiles cannot be read", tone: "no", picture: "warning" };
    if (!this.set) return { title: "Reading the tiles", tone: "busy", picture: "wait" };
    return this.#isAsking ? headlineOf(this.watch) : gameHeadline(this.playing);
  }

  #withoutSet() {
    const options = button("Reading options", null, () => this.showDialog("sides"));
    const undo = this.store.canGo(-1) && button("Undo", "undo", () => this.go(-1));
    const why = faultOf(this.#setError, "tiles")
      ? "The reason is under Tiles. The reading options may mend it."
      : this.#setError;
    const advice = why ? [h("p", {}, why), row(options, undo)] : [];
    return verdictCard(this.#headline(), advice);
  }

  /** @param {import("./api.js").Board | null} board */
  #whyNoTiles(board) {
    if (board?.cells.some((number) => number >= 0)) return "";
    if (this.#setError) return "There is no board until the tiles can be read.";
    if (board && pinsOf(this.store.work.keys).length) return "";
    if (this.error) return "There is no board until the question is mended.";
    const status = this.#isAsking && this.watch.answer?.status;
    return status === "impossible" ? "No tiling exists." : status === "unknown" ? "Nothing was found." : "";
  }
}
