// The bars round the board: the page's header, the tools, and the tray of tiles.

import { call } from "./api.js";
import { byId, h } from "./dom.js";
import { pair } from "./fields.js";
import { button, iconButton, menu } from "./widgets.js";

/** @typedef {import("./app.js").App} App */

const MOST_IN_TRAY = 300;

/** @param {App} app */
export function header(app) {
  const { store, start } = app;
  /**
   * @param {"ask" | "play"} mode
   * @param {string} label
   */
  const tab = (mode, label) =>
    button(label, null, () => store.amend({ mode }), { "aria-pressed": store.work.mode === mode });
  /** @param {string} name */
  const example = (name) => app.attempt(async () => app.open(await call("example", { name })));
  return [
    h("div.segments", { role: "group", "aria-label": "Mode" }, tab("ask", "Ask"), tab("play", "Play")),
    h(
      "div.row.sources",
      {},
      menu(
        "Examples",
        start.examples.map(([name, asks]) => pair(name, asks)),
        example,
      ),
      button("Open files", "open", () => byId("pick-files").click(), {
        title: "Pictures, a set, a question or an answer",
      }),
      button("Open folder", "folder", () => byId("pick-folder").click(), { class: "wide-only" }),
    ),
    h(
      "div.row.history",
      {},
      iconButton("Undo", "undo", () => app.go(-1), { "aria-disabled": !store.canGo(-1) }),
      iconButton("Redo", "redo", () => app.go(1), { "aria-disabled": !store.canGo(1) }),
      iconButton("Help", "help", () => app.showDialog("help"), { class: "wide-only" }),
    ),
  ];
}

/** @param {App} app */
export function tools({ drawing, store, set }) {
  const [disabled, hasFrame] = [!set, store.work.keys.size !== "any"];
  /**
   * @param {import("./drawing.js").ToolName} name
   * @param {string} label
   * @param {import("./widgets.js").Icon} picture
   */
  const tool = (name, label, picture) =>
    button(label, picture, () => drawing.choose(name), { "aria-pressed": drawing.toolName === name, disabled });
  const all = [tool("pin", "Pin", "pin"), hasFrame && tool("shape", "Shape", "shape"), tool("area", "Remake", "area")];
  return h("div.segments", { role: "group", "aria-label": "Tool" }, all);
}

/** @param {App} app */
export function handBar({ playing, set }) {
  const name = playing.game?.tile;
  if (!name) return null;
  const picture = h("img", { src: set?.picture(playing.hand), alt: "" });
  return h(
    "button.hand",
    { type: "button", title: "Turn it", onclick: () => playing.turn(null) },
    picture,
    `Tile ${name}`,
  );
}

/**
 * While asking, the tiles to pin. While playing, those that are left.
 * @param {App} app
 */
export function tray(app) {
  const { set, drawing, store, stage } = app;
  if (!set) return [];
  const canPin = store.work.mode === "ask";
  const used = set.usedOn(app.playing.game?.board ?? null);
  /** @param {import("./api.js").Tile} tile */
  const item = (tile) => {
    const isHeld = drawing.hand !== null && set.tiles[drawing.hand] === tile;
    const number = isHeld ? Number(drawing.hand) : tile.numbers[0];
    const count = store.work.keys.counts ? null : tile.count; // The question may have changed it.
    const shown = count === null ? null : count - (used.get(tile) ?? 0);
    const parts = [
      h("img", { src: set.picture(number), alt: "", draggable: "false" }),
      h("span", {}, h("b", {}, tile.name.slice(set.prefix.length)), shown === null ? "" : ` ×${shown}`),
    ];
    if (!canPin) return h("div.tile", { class: shown === 0 && "spent" }, parts);
    /** @type {import("./dom.js").Handler} */
    const onclick = (event) => {
      drawing.take(isHeld ? set.turned(number) : number);
      if (event instanceof MouseEvent && !event.detail) stage.focus();
    };
    /** @type {import("./dom.js").Handler} */
    const onpointerdown = (event) => event instanceof PointerEvent && drawing.dragIn(number, event);
    const props = { type: "button", "aria-label": `Tile ${tile.name}`, title: tile.name, "aria-pressed": isHeld };
    return h("button.tile", { ...props, onclick, onpointerdown }, parts);
  };
  const more = set.data.tiles.length - MOST_IN_TRAY;
  return [...set.data.tiles.slice(0, MOST_IN_TRAY).map(item), more > 0 && h("p.quiet", {}, `and ${more} more`)];
}
