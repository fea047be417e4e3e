// Beside the board while playing: the tile in hand, the strategies, and whether the frame can still be filled.

import { h } from "./dom.js";
import { checkbox, list, pair } from "./fields.js";
import { frameOf } from "./keys.js";
import { saving } from "./saving.js";
import { badge, figureList, findings, headlineOf, verdictCard } from "./verdict.js";
import { button, row, section } from "./widgets.js";
import { capitalised, counted, listed } from "./words.js";

/** @typedef {import("./app.js").App} App */
/** @typedef {import("./api.js").Game} Game */
/** @typedef {import("./verdict.js").Headline} Headline */

/** @param {App} app */
export function gamePanel(app) {
  const { game, error } = app.playing;
  if (!game) return [verdictCard(gameHeadline(app.playing), error && h("p", {}, error))];
  return [turn(app, game), strategies(app, game), completion(app), terms(app, game), saving(app, game.board, "")];
}

/**
 * @param {import("./playing.js").Playing} playing
 * @returns {Headline}
 */
export function gameHeadline({ game, error }) {
  if (error) return { title: "This cannot be played", tone: "no", picture: "warning" };
  if (!game) return { title: "Dealing", tone: "busy", picture: "wait" };
  return { title: game.tile ? "Your move" : "Game over", tone: "calm", picture: game.tile ? "point" : "stop" };
}

/**
 * @param {App} app
 * @returns {Headline}
 */
export function completionHeadline(app) {
  const [watch, done] = [app.playing.completion, completed(app)];
  const [headline, status] = [headlineOf(watch), watch.answer?.status];
  if (status === "impossible") return { ...headline, title: `It cannot be ${done}` };
  return status === "solved" || status === "optimal"
    ? { title: `It can be ${done}`, tone: "yes", picture: "check" }
    : headline;
}

/** @param {App} app */
function completed({ store }) {
  return frameOf(store.work.keys) ? "filled" : "finished";
}

/**
 * @param {App} app
 * @param {Game} game
 */
function turn({ playing, set, store }, game) {
  const laid = game.board.cells.filter((number) => number >= 0).length;
  const newGame = () => {
    playing.pause();
    store.change({ game: { ...store.work.game, seed: store.work.game.seed + 1, moves: [] } });
  };
  const points = game.points === null ? [] : [pair("Points", `${game.points}`)];
  return verdictCard(
    gameHeadline(playing),
    h(
      "div.row.turn",
      {},
      game.tile !== null && h("img.drawn", { src: set?.picture(playing.hand), alt: `Tile ${game.tile}, in hand` }),
      figureList([["Laid", `${laid}/${game.cells}`], ...points]),
    ),
    game.ended && h("p", {}, `${capitalised(game.ended)}.`),
    game.tile !== null &&
      game.returned.length > 0 &&
      h("p.quiet", {}, `${listed(game.returned, 6)} fitted nowhere, and went back.`),
    row(game.tile !== null && button("Turn", "turn", () => playing.turn(null)), button("New game", "dice", newGame)),
  );
}

/** @param {App} app */
function completion(app) {
  const { playing, store, attempt } = app;
  const [watch, { isCompleting }] = [playing.completion, store.work];
  const toggle = () => store.amend({ isCompleting: !isCompleting });
  const tiles = watch.conflict.filter(({ cell }) => cell).length;
  const rules = watch.conflict.filter(({ cell }) => !cell).map(({ text }) => text);
  const demands = [...(tiles ? [`${counted(tiles, "tile")} marked with !`] : []), ...rules];
  const isFilled = completionHeadline(app).tone === "yes";
  return section(
    "Exact completion",
    isCompleting && h("p", { role: "status" }, badge(completionHeadline(app))),
    isCompleting && !isFilled && h("div.stack", {}, findings(watch, attempt)),
    isCompleting && demands.length > 0 && h("p", {}, `In conflict: ${listed(demands, 8)}.`),
    row(
      button(isCompleting ? "Stop asking" : `Can it still be ${completed(app)}?`, null, toggle, {
        class: !isCompleting && "primary",
      }),
    ),
  );
}

/**
 * @param {App} app
 * @param {Game} game
 */
function strategies(app, game) {
  const [{ playing, start }, disabled] = [app, !game.tile];
  /** @param {() => unknown} act */
  const shown = (act) => () => {
    act();
    app.render();
  };
  /** @param {string} strategy */
  const choose = (strategy) => shown(() => Object.assign(playing, { strategy }))();
  const does = start.strategies.find(([name]) => name === playing.strategy)?.[1];
  return section(
    "Let a strategy move",
    list(
      start.strategies.map(([name]) => pair(name, name)),
      playing.strategy,
      choose,
      { "aria-label": "Strategy" },
    ),
    h("p.quiet", {}, `It ${does}.`),
    row(
      button("One move", "step", () => playing.letStrategyMove(), { disabled }),
      playing.isPlayingOut
        ? button(
            "Pause",
            "pause",
            shown(() => playing.pause()),
          )
        : button("Play out", "play", () => playing.playOut(), { disabled }),
    ),
    playing.isThinking &&
      h("p.quiet.late", {}, "Thinking. Its first move on this machine takes some seconds to compile."),
  );
}

/**
 * @param {App} app
 * @param {Game} game
 */
function terms({ store }, { unkept }) {
  const { game } = store.work;
  /** @param {boolean} isOn */
  const set = (isOn) => store.change({ game: { ...game, closing: isOn ? "avoid" : "allow", moves: [] } });
  return section(
    "The game",
    h("label.check", {}, checkbox(game.closing === "avoid", set), "Close a region only if forced to"),
    unkept.length > 0 && h("p.quiet", {}, `Only the completion keeps to ${listed(unkept, 6)}.`),
  );
}
