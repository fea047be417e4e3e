// How the sides of each tile were read, and the options that change it.

import { h } from "./dom.js";
import { faultOf, labelled } from "./fields.js";
import { SIDES, WITHOUT_BOARDS } from "./keys.js";
import { button, row } from "./widgets.js";
import { counted } from "./words.js";

const MOST_TILES_SHOWN = 300;

/** @param {import("./app.js").App} app */
export function sidesDialog(app) {
  const { set, store, error } = app;
  /** @type {(key: string, value: import("./api.js").Value | undefined) => void} */
  const change = (key, value) => store.edit({ [key]: value, ...WITHOUT_BOARDS });
  /** @param {import("./api.js").Field} field How the library's message names it, with any number that it advises. */
  const advice = ({ key }) => error?.match(`--${key.replaceAll("_", "-")}(?: ([0-9]+))?`);
  /** @param {import("./api.js").Field} field */
  const option = (field) => {
    const control = labelled(field, store.work.keys[field.key], (value) => change(field.key, value), null);
    return h("div", { class: advice(field) && "note" }, control, h("p.quiet", {}, field.help));
  };
  /** @param {import("./api.js").Field} field */
  const offer = (field) => {
    const [text, figure] = advice(field) ?? [];
    const isWhole = text && (figure || field.takes === "flag") && store.work.keys[field.key] === undefined;
    return isWhole
      ? button(`Try ${text.slice(2).replaceAll("-", " ")}`, null, () =>
          change(field.key, figure ? Number(figure) : true),
        )
      : null;
  };
  const refusal = [faultOf(error, "tiles"), row(app.start.reading.map(offer))];
  const heading = `The sides of ${store.work.keys.tiles ?? "base"}`;
  return [
    h(
      "header",
      {},
      h("h2", { id: "sides-title" }, heading),
      button("Done", null, () => app.closeDialog(), { class: "primary" }),
    ),
    h(
      "div.columns",
      {},
      h("div.stack", {}, set ? sheet(set) : error ? refusal : h("p.quiet", {}, "Reading the tiles…")),
      h("div.stack.reading", {}, h("h3", {}, "How to read them"), app.start.reading.map(option)),
    ),
  ];
}

/** @param {import("./sets.js").LoadedSet} set */
function sheet(set) {
  const [{ tiles, notes }, colours] = [set.data, new Map(set.data.colours)];
  const doubts = tiles.flatMap((tile) => tile.doubtful).length;
  /** @param {import("./api.js").Tile} tile */
  const figure = (tile) => {
    const sides = tile.edges.map((label, side) => {
      const isDoubtful = tile.doubtful.includes(side);
      const props = {
        class: `${SIDES[side]} ${isDoubtful ? "doubtful" : ""}`,
        style: `--colour: ${colours.get(label)}`,
      };
      return h("span.side", { ...props, title: `${SIDES[side]}: ${label}` }, isDoubtful ? `${label}?` : label);
    });
    const caption = h(
      "figcaption",
      { title: tile.name },
      h("b", {}, tile.name.slice(set.prefix.length)),
      tile.count === null ? "" : ` ×${tile.count}`,
    );
    return h("figure", {}, h("img", { src: set.picture(tile.numbers[0]), alt: "" }), sides, caption);
  };
  const marked = doubts ? ` ${counted(doubts, "side")} in doubt ${doubts > 1 ? "are" : "is"} marked with a ?.` : "";
  return [
    h("p", {}, `Each side has a label, and the labels decide which sides fit.${marked}`),
    ...notes.map((note) => h("p.note", {}, note)),
    h("div.sheet", {}, tiles.slice(0, MOST_TILES_SHOWN).map(figure)),
    tiles.length > MOST_TILES_SHOWN && row(`And ${counted(tiles.length - MOST_TILES_SHOWN, "more tile")}.`),
  ];
}
