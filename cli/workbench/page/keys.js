// Writing what is drawn as a question's keys, and reading it back. Each edit returns the keys that change.

import { covers } from "../../../comparison/templates/board_view.js";

/** @typedef {import("./api.js").Cell} Cell */
/** @typedef {import("./api.js").Keys} Keys */
/** @typedef {Cell & {text: string, side: number | null, what: string}} Pin `what` is a tile, or the label of a side. */
/** @typedef {Cell & {width: number, height: number}} Area */

export const SIDES = ["north", "east", "south", "west"];
/** Takes away the keys that name a board, which suits only its own frame and tiles. */
export const WITHOUT_BOARDS = { start: undefined, erase: undefined, beside: undefined, hint: undefined };
/** @type {WeakMap<Keys, Pin[]>} A map that is opened has a pin in every cell. */
const knownPins = new WeakMap();

/** @param {import("./api.js").Value | undefined} value */
export function itemsOf(value) {
  if (value === undefined || typeof value === "boolean") return [];
  if (Array.isArray(value)) return value;
  return typeof value === "object" ? Object.entries(value).map((item) => item.join("=")) : [String(value)];
}

/**
 * @param {Cell} cell
 * @param {Cell | null} other
 */
export function isSame(cell, other) {
  return cell.x === other?.x && cell.y === other.y;
}

/**
 * @param {Keys} keys
 * @returns {Pin[]}
 */
export function pinsOf(keys) {
  const pins = knownPins.get(keys) ?? itemsOf(keys.pins).map(readPin);
  knownPins.set(keys, pins);
  return pins;
}

/**
 * A pin that is mistyped lies nowhere.
 * @param {string} text
 * @returns {Pin}
 */
function readPin(text) {
  const [, x, y, side, what = ""] = text.match(/^\s*(-?\d+)\s*,\s*(-?\d+)\s*(?::\s*(\w+)\s*)?=\s*(.*)/s) ?? [];
  return { x: Number(x), y: Number(y), text, side: side ? SIDES.indexOf(side.toLowerCase()) : null, what };
}

/**
 * @param {Keys} keys
 * @param {(pin: Pin) => boolean} isKept
 */
export function keepingPins(keys, isKept) {
  const pins = pinsOf(keys).filter(isKept);
  return { pins: pins.length ? pins.map((pin) => pin.text) : undefined };
}

/**
 * The cell is freed of its pins, and of the start board's tile.
 * @param {Keys} keys
 * @param {Cell} cell
 * @returns {Keys}
 */
export function freeing(keys, cell) {
  const isKept = keys.start && !erasedOf(keys).some((area) => covers(area, cell));
  const erase = isKept ? [...itemsOf(keys.erase), `${cell.x},${cell.y},1x1`] : keys.erase;
  return { ...keepingPins(keys, (pin) => !isSame(pin, cell)), erase };
}

/**
 * @param {Keys} keys
 * @param {Cell} cell
 * @param {string} oriented
 * @returns {Keys}
 */
export function pinning(keys, cell, oriented) {
  const freed = freeing(keys, cell);
  return { ...freed, pins: [...itemsOf(freed.pins), `${cell.x},${cell.y}=${oriented}`] };
}

/**
 * @param {Keys} keys
 * @returns {Area[]}
 */
export function erasedOf(keys) {
  return itemsOf(keys.erase).map((text) => {
    const [x, y, width, height] = text.split(/[,x]/).map(Number);
    return { x, y, width, height };
  });
}

/**
 * @param {string} start The name of the board that is kept.
 * @param {Area} area
 * @returns {Keys}
 */
export function remaking(start, { x, y, width, height }) {
  return { start, erase: [`${x},${y},${width}x${height}`], hint: undefined };
}

/**
 * A figure of any shape has no frame for a kept board to lie in, so its other tiles are pinned.
 * @param {import("./api.js").Laid[]} tiles
 * @param {string[]} oriented
 * @param {Area} area
 * @returns {Keys}
 */
export function pinningAround(tiles, oriented, area) {
  return { pins: tiles.filter((laid) => !covers(area, laid)).map(({ x, y, tile }) => `${x},${y}=${oriented[tile]}`) };
}

/**
 * @param {Cell} corner
 * @param {Cell} other
 * @returns {Area}
 */
export function areaBetween(corner, other) {
  const [x, y] = [Math.min(corner.x, other.x), Math.min(corner.y, other.y)];
  return { x, y, width: Math.abs(corner.x - other.x) + 1, height: Math.abs(corner.y - other.y) + 1 };
}

/**
 * None for a figure of any shape.
 * @param {Keys} keys
 */
export function frameOf(keys) {
  const rows = keys.shape ? String(keys.shape).split("/") : undefined;
  const [width, height] = rows ? [rows[0].length, rows.length] : String(keys.size).split("x").map(Number);
  /** @param {Cell} cell One beyond the frame is no hole. */
  const isHole = ({ x, y }) => rows?.[y]?.[x] === ".";
  return height ? { width, height, isHole } : null;
}

/**
 * Pins that no longer lie on a cell are taken away.
 * @param {Keys} keys
 * @param {{width: number, height: number, isHole: (cell: Cell) => boolean}} frame
 * @returns {Keys}
 */
export function framing(keys, { width, height, isHole }) {
  /** @param {number} y */
  const rowAt = (y) => Array.from({ length: width }, (_, x) => (isHole({ x, y }) ? "." : "#")).join("");
  const shape = Array.from({ length: height }, (_, y) => rowAt(y)).join("/");
  const frame = shape.includes(".") ? { size: undefined, shape } : { size: `${width}x${height}`, shape: undefined };
  return {
    ...frame,
    ...WITHOUT_BOARDS,
    ...keepingPins(keys, (pin) => covers({ x: 0, y: 0, width, height }, pin) && !isHole(pin)),
  };
}

/** @returns {Keys} */
export function withoutFrame() {
  return { size: "any", shape: undefined, border: undefined, fill: undefined, ...WITHOUT_BOARDS };
}

/**
 * @param {Keys} keys
 * @param {import("./api.js").Demand} demand
 * @returns {Keys}
 */
export function givingUp(keys, { key, cell, without }) {
  return cell ? freeing(keys, { x: cell[0], y: cell[1] }) : { [key]: without ?? undefined };
}
