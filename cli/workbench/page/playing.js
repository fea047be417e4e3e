// Playing: the tile in hand, where it may go, a strategy's moves, and the exact completion. The server has the rules.

import { call, messageOf } from "./api.js";
import { isSame } from "./keys.js";
import { tilesOf } from "./stage.js";
import { Watch } from "./watch.js";
import { button } from "./widgets.js";
import { counted } from "./words.js";

/** @typedef {import("./api.js").Cell} Cell */
/** @typedef {import("./api.js").Game} Game */
/** @typedef {import("./api.js").Option} Option */
/** @typedef {import("./stage.js").Tool} Tool */

const MILLISECONDS_A_MOVE = 120;

export class Playing {
  /** @type {Game | null} */
  game = null;
  /** @type {string | null} */
  error = null;
  /** The oriented tile in hand, as the user has turned it. */
  hand = 0;
  strategy = "avoid-holes";
  isPlayingOut = false;
  isThinking = false;

  #app;
  /** The keys and moves that `game` is about. */
  #about = "";
  /** @type {Cell | null} A finger has chosen it, and the tile is not laid yet. */
  #chosen = null;
  #nextMove = 0;

  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.#app = app;
    this.completion = new Watch(() => app.render());
  }

  /** Whether what is shown is the game as it stands. */
  get isCurrent() {
    return this.#about === this.#subject();
  }

  async update() {
    const [{ keys, game, search, isCompleting }, subject] = [this.#app.store.work, this.#subject()];
    if (isCompleting) this.completion.follow({ ...search, keys, game });
    else this.completion.clear();
    if (this.isCurrent) return;
    const reply = await call("play", { keys, game }).catch(messageOf);
    if (subject !== this.#subject()) return;
    this.#take(reply);
    this.#app.render();
  }

  /** For another set, or on leaving the game. */
  clear() {
    this.pause();
    this.completion.clear();
    [this.game, this.error, this.#about] = [null, null, ""];
  }

  async letStrategyMove() {
    if (this.isThinking || !this.isCurrent || !this.game?.tile) return;
    const [{ keys, game }, subject] = [this.#app.store.work, this.#subject()];
    this.isThinking = true;
    this.#app.render();
    const reply = await call("play", { keys, game, strategy: this.strategy }).catch(messageOf);
    this.isThinking = false;
    if (typeof reply === "string") this.#app.say(reply, true);
    if (typeof reply === "string" || subject !== this.#subject() || !this.game) this.pause();
    else this.#takeMove(reply);
    this.#app.render();
  }

  playOut() {
    this.isPlayingOut = true;
    this.letStrategyMove();
  }

  pause() {
    clearTimeout(this.#nextMove);
    this.isPlayingOut = false;
  }

  /** @param {Cell | null} cell Where it is held, it turns to the next way that fits there. */
  turn(cell) {
    const [options, shown] = [cell ? this.#optionsAt(cell) : [], cell && this.#optionAt(cell)];
    const next = shown && options[(options.indexOf(shown) + 1) % options.length].tile;
    this.hand = next ?? this.#app.set?.turned(this.hand) ?? 0;
    this.#app.render();
  }

  /** @returns {Tool} */
  get tool() {
    const [game, chosen] = [this.game, this.#chosen];
    const legal = new Map(game?.options.map((option) => [`${option.x},${option.y}`, option]));
    return {
      hint: game?.tile ? "Lay the tile on a cell marked +. R turns it. No tile left fits a cell marked ×." : "",
      select: (cell, event) => this.#select(cell, event instanceof PointerEvent && event.pointerType === "touch"),
      keys: { r: (cursor) => this.turn(chosen ?? cursor), m: () => this.letStrategyMove() },
      describe: (cell) => moveInWords(this.#optionAt(cell)),
      paint: (painter, cursor) => {
        const [at, last] = [chosen ?? cursor, game?.moves.at(-1)];
        const option = at && this.#optionAt(at);
        for (const cell of legal.values()) if (painter.shows(cell)) painter.legal(cell);
        for (const cell of game?.dead ?? []) if (painter.shows(cell)) painter.dead(cell);
        if (last) painter.selection(last);
        if (option) painter.tile(option, 0.85);
        for (const { cell } of this.completion.conflict) if (cell) painter.conflict({ x: cell[0], y: cell[1] });
      },
      actions: chosen && {
        cell: chosen,
        buttons: [
          this.#optionsAt(chosen).length > 1 && button("Turn", "turn", () => this.turn(chosen)),
          button("Lay it", "check", () => this.#select(chosen, false)),
        ],
      },
    };
  }

  /** @returns {Tool} */
  get completionTool() {
    const [own, answer] = [this.game ? tilesOf(this.game.board) : [], this.completion.answer];
    const isLost = answer?.status === "impossible";
    return {
      hint: isLost
        ? "No board goes on from your tiles. Undo to see where it was lost."
        : "Your own tiles are the darker ones.",
      paint: (painter) => {
        for (const cell of own) painter.faded(cell);
      },
    };
  }

  /**
   * @param {Cell | null} cell
   * @param {boolean} isTouch A finger cannot hover, so its first tap only shows the tile there.
   */
  #select(cell, isTouch) {
    const [option, { store }] = [cell && this.#optionAt(cell), this.#app];
    const isTrying = isTouch && option && !isSame(option, this.#chosen);
    this.#chosen = isTrying ? option : null;
    if (option && !isTrying && this.isCurrent) {
      const { game } = store.work;
      this.pause();
      store.change({ game: { ...game, moves: [...game.moves, [option.x, option.y, option.tile]] } });
    }
    this.#app.render();
  }

  /** @param {Cell} cell */
  #optionsAt(cell) {
    return (this.game?.options ?? []).filter((option) => isSame(option, cell)).sort((a, b) => a.tile - b.tile);
  }

  /**
   * As the tile is held if it fits so, and else in the next way that does.
   * @param {Cell} cell
   * @returns {Option | undefined}
   */
  #optionAt(cell) {
    const options = this.#optionsAt(cell);
    return options.find((option) => option.tile >= this.hand) ?? options[0];
  }

  /** @param {Game} reply */
  #takeMove(reply) {
    const { store } = this.#app;
    const game = { ...store.work.game, moves: reply.moves.map(({ x, y, tile }) => [x, y, tile]) };
    this.#take(reply, game);
    store.change({ game });
    this.isPlayingOut &&= Boolean(reply.tile);
    if (this.isPlayingOut) this.#nextMove = setTimeout(() => this.letStrategyMove(), MILLISECONDS_A_MOVE);
  }

  /** @param {Game | string} reply A game, or why there is none. */
  #take(reply, played = this.#app.store.work.game) {
    [this.game, this.error] = typeof reply === "string" ? [null, reply] : [reply, null];
    [this.#about, this.#chosen] = [this.#subject(played), null];
    this.hand = this.#app.set?.upright(this.game?.tile) ?? 0;
  }

  #subject(played = this.#app.store.work.game) {
    return JSON.stringify([this.#app.store.work.keys, played]);
  }
}

/** @param {Option | undefined} option */
function moveInWords(option) {
  if (!option) return undefined;
  const effects = [
    option.points === null
      ? ""
      : `${option.points < 0 ? "loses" : "adds"} ${counted(Math.abs(option.points), "point")}`,
    ...[...new Set(option.closes)].map((terrain) => `closes ${terrain}`),
    option.deadHoles ? `leaves ${counted(option.deadHoles, "dead hole")}` : "",
  ].filter(Boolean);
  return effects.length ? `Here it ${effects.join(", ")}` : "It fits here";
}
