// Asking by drawing: the tools that pin tiles, paint the frame's shape, and mark an area to be made again.

import { covers } from "../../../comparison/templates/board_view.js";
import { call } from "./api.js";
import { byId, h, render } from "./dom.js";
import { follow } from "./gestures.js";
import {
  areaBetween,
  erasedOf,
  frameOf,
  framing,
  freeing,
  isSame,
  pinning,
  pinningAround,
  pinsOf,
  remaking,
  SIDES,
} from "./keys.js";
import { tilesOf } from "./stage.js";
import { button } from "./widgets.js";

/** @typedef {import("./api.js").Cell} Cell */
/** @typedef {import("./painter.js").Painter} Painter */
/** @typedef {import("./stage.js").Tool} Tool */
/** @typedef {"pin" | "shape" | "area"} ToolName */

export class Drawing {
  /** @type {ToolName} */
  toolName = "pin";
  /** @type {number | null} The oriented tile that is about to be pinned. */
  hand = null;

  #app;
  /** @type {Cell | null} */
  #selected = null;
  /** @type {Cell | null} Of an area that is being marked. */
  #corner = null;
  /** @type {{cells: Map<string, Cell>, makesHoles: boolean} | null} Of the shape, while it is being painted. */
  #stroke = null;

  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.#app = app;
  }

  /** @returns {Tool} */
  get tool() {
    const { keys } = this.#app.store.work;
    const own = { pin: () => this.#pinTool(), shape: () => this.#shapeTool(), area: () => this.#areaTool() };
    const [tool, pins] = [own[this.toolName](), pinsOf(keys)];
    return {
      ...tool,
      keys: {
        s: () => frameOf(keys) && this.choose("shape"),
        a: () => this.choose("area"),
        escape: () => this.choose("pin"),
        ...tool.keys,
      },
      paint: (painter, cursor) => {
        this.#paintQuestion(painter, pins);
        tool.paint?.(painter, cursor);
      },
    };
  }

  /** @param {ToolName} name */
  choose(name) {
    this.reset(name);
    this.#app.render();
  }

  /** @param {ToolName} name */
  reset(name = this.toolName) {
    [this.toolName, this.hand, this.#selected, this.#corner, this.#stroke] = [name, null, null, null, null];
  }

  /** @param {number | null} number */
  take(number) {
    this.reset("pin");
    this.hand = number;
    this.#app.render();
  }

  /**
   * @param {number} number
   * @param {PointerEvent} down On a tile of the tray.
   */
  dragIn(number, down) {
    if (down.button === 0) follow(down, () => this.#carry(number, null));
  }

  /** @returns {Tool} */
  #pinTool() {
    const { hand } = this;
    if (hand === null) return this.#emptyHandTool();
    return {
      hint: "Choose a cell to pin it there. R turns it, and Esc puts it back.",
      isBusy: true,
      select: (cell) => (cell ? this.#pin(cell, hand) : this.take(null)),
      keys: { r: () => this.take(this.#app.set?.turned(hand) ?? null) },
      paint: (painter, cursor) => cursor && painter.tile({ ...cursor, tile: hand }),
    };
  }

  /** @returns {Tool} */
  #emptyHandTool() {
    const [{ watch, set }, last] = [this.#app, this.#selected];
    const selected = watch.board && last && covers(watch.board.grid, last) ? last : null;
    /** @param {(cell: Cell) => void} act */
    const here = (act) => (/** @type {Cell | null} */ cursor) => {
      const cell = cursor ?? selected;
      if (cell) act(cell);
    };
    const unpin = here((cell) => this.#unpin(cell));
    return {
      hint: `Drag a tile in from below to pin it${set?.data.hasRegions ? ", or point at a region to measure it" : ""}.`,
      select: (cell) => {
        this.#selected = cell && !isSame(cell, selected) ? cell : null;
        this.#app.render();
      },
      dragFrom: (cell) => {
        const number = this.#isPinned(cell) ? this.#tileAt(cell) : undefined;
        return number === undefined ? null : this.#carry(number, cell);
      },
      keys: {
        p: here((cell) => (this.#isPinned(cell) ? this.#unpin(cell) : this.#pin(cell, this.#tileAt(cell)))),
        r: here((cell) => this.#turn(cell)),
        delete: unpin,
        backspace: unpin,
      },
      describe: (cell) => (this.#isPinned(cell) ? "Pinned" : undefined),
      paint: (painter) => selected && painter.selection(selected),
      actions: selected && { cell: selected, buttons: this.#buttonsFor(selected) },
    };
  }

  /** @param {Cell} cell */
  #buttonsFor(cell) {
    const number = this.#tileAt(cell);
    const turn = number !== undefined && button("Turn", "turn", () => this.#turn(cell));
    if (this.#isPinned(cell)) return [turn, button("Unpin", "cross", () => this.#unpin(cell))];
    return turn ? [turn, button("Pin", "pin", () => this.#pin(cell, number))] : [];
  }

  /** @returns {Tool} */
  #shapeTool() {
    const { store, stage } = this.#app;
    /** @param {Cell} first */
    const dragFrom = (first) => {
      const stroke = { cells: new Map([[`${first.x},${first.y}`, first]]), makesHoles: !this.#isHole(first) };
      this.#stroke = stroke;
      return {
        move: (/** @type {PointerEvent} */ event) => {
          const cells = [...(event.getCoalescedEvents?.() ?? []), event].map((each) => stage.view.spotUnder(each));
          for (const cell of cells) if (cell) stroke.cells.set(`${cell.x},${cell.y}`, cell);
          stage.view.draw();
        },
        end: (/** @type {boolean} */ isDropped) => {
          const frame = frameOf(store.work.keys);
          /** @param {Cell} cell */
          const isHole = (cell) =>
            stroke.cells.has(`${cell.x},${cell.y}`) ? stroke.makesHoles : !!frame?.isHole(cell);
          this.#stroke = null;
          if (frame && isDropped) store.edit(framing(store.work.keys, { ...frame, isHole }));
        },
      };
    };
    return {
      hint: "Click or drag over cells to cut them out of the frame, or over holes to put them back.",
      isBusy: true,
      dragFrom,
      select: (cell) => cell && dragFrom(cell).end(true),
      paint: (painter) => {
        for (const cell of this.#stroke?.cells.values() ?? []) painter.painted(cell, Boolean(this.#stroke?.makesHoles));
      },
    };
  }

  /** @returns {Tool} */
  #areaTool() {
    const { view } = this.#app.stage;
    /** @param {Cell | null} cell */
    const select = (cell) => {
      const corner = this.#corner;
      this.#corner = corner ? null : cell;
      if (corner && cell) this.#app.attempt(() => this.#remake(areaBetween(corner, cell)));
      this.#app.render();
    };
    return {
      hint: "Drag over an area, or choose two corners. It is made again, and the rest stays.",
      isBusy: true,
      select,
      dragFrom: (corner) => {
        let last = corner;
        this.#corner = corner;
        return {
          move: (event) => {
            last = view.spotUnder(event) ?? last;
            view.moveCursor({ ...last, segment: null });
          },
          end: (isDropped) => select(isDropped ? last : null),
        };
      },
      paint: (painter, cursor) => this.#corner && painter.area(areaBetween(this.#corner, cursor ?? this.#corner)),
    };
  }

  /** @param {import("./keys.js").Area} area */
  async #remake(area) {
    const [{ store, watch, set }, { keys, search }] = [this.#app, this.#app.store.work];
    const tiles = watch.board ? tilesOf(watch.board) : [];
    if (!set || !watch.board || !tiles.length) throw new Error("There is no board yet to keep the rest of.");
    const kept = frameOf(keys)
      ? remaking(await call("keep", { board: watch.board.id }), area)
      : pinningAround(tiles, set.data.oriented, area);
    store.ask({ ...keys, ...kept }, { search: { ...search, seed: search.seed + 1 } });
  }

  /**
   * A tile that follows the pointer. One that came from the board and is dropped beside it is unpinned.
   * @param {number} number
   * @param {Cell | null} from
   * @returns {import("./gestures.js").Drag}
   */
  #carry(number, from) {
    const [{ stage, store, set }, ghost] = [this.#app, byId("carried")];
    this.take(number);
    return {
      move: (event) => {
        stage.view.moveCursor(stage.view.spotUnder(event));
        render(ghost, stage.view.cursor ? [] : [h("img", { src: set?.picture(this.hand ?? number), alt: "" })]);
        ghost.style.translate = `${event.clientX}px ${event.clientY}px`;
      },
      end: (isDropped) => {
        const [to, held, { keys }] = [stage.view.cursor, this.hand, store.work];
        render(ghost, []);
        this.take(null);
        if (!isDropped || held === null) return;
        if (to) this.#pin(to, held, from ? { ...keys, ...freeing(keys, from) } : keys);
        else if (from) this.#unpin(from);
      },
    };
  }

  /**
   * @param {Cell} cell
   * @param {number | undefined} number
   */
  #pin(cell, number, keys = this.#app.store.work.keys) {
    const { set, store } = this.#app;
    if (!set || number === undefined || this.#isHole(cell)) return;
    [this.hand, this.#selected] = [null, cell];
    store.ask({ ...keys, ...pinning(keys, cell, set.data.oriented[number]) });
    this.#app.render();
  }

  /** @param {Cell} cell */
  #unpin(cell) {
    const { store } = this.#app;
    this.#selected = null;
    store.edit(freeing(store.work.keys, cell));
    this.#app.render();
  }

  /** @param {Cell} cell */
  #turn(cell) {
    const number = this.#tileAt(cell);
    if (number !== undefined) this.#pin(cell, this.#app.set?.turned(number));
  }

  /** @param {Cell} cell */
  #isHole(cell) {
    return Boolean(frameOf(this.#app.store.work.keys)?.isHole(cell));
  }

  /** @param {Cell} cell */
  #isPinned(cell) {
    return pinsOf(this.#app.store.work.keys).some((pin) => isSame(pin, cell));
  }

  /**
   * The one that is pinned there, or else the one that the board shows.
   * @param {Cell} cell
   */
  #tileAt(cell) {
    const { set, store, stage } = this.#app;
    const pin = pinsOf(store.work.keys).find((each) => isSame(each, cell) && each.side === null);
    return set?.numbers.get(pin?.what ?? "") ?? stage.view.tileAt(cell)?.tile ?? set?.upright(pin?.what);
  }

  /**
   * @param {Painter} painter
   * @param {import("./keys.js").Pin[]} pins
   */
  #paintQuestion(painter, pins) {
    const { set, store, watch, stage } = this.#app;
    for (const pin of pins.filter((each) => painter.shows(each))) {
      const [turned, upright] = [set?.numbers.get(pin.what), set?.upright(pin.what)];
      if (pin.side !== null) painter.pinnedSide(pin, pin.side, pin.what);
      else if (turned !== undefined && (!watch.isAnswered || watch.error)) painter.tile({ ...pin, tile: turned });
      else if (upright !== undefined && !stage.view.tileAt(pin)) painter.looseTile({ ...pin, tile: upright });
      if (pin.side === null) painter.pin(pin);
    }
    for (const seam of watch.answer?.mismatches ?? []) painter.mismatch(seam, SIDES.indexOf(seam.side));
    for (const area of erasedOf(store.work.keys)) painter.area(area);
    for (const { cell } of watch.conflict) if (cell) painter.conflict({ x: cell[0], y: cell[1] });
  }
}
