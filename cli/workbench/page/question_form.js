// The question as a form. Rules and goals come from the registry; only those that are drawn are known by name.

import { h } from "./dom.js";
import { checkbox, control, faultOf, labelled, list, number, pair, textBox } from "./fields.js";
import { frameOf, framing, isSame, itemsOf, keepingPins, pinsOf, withoutFrame } from "./keys.js";
import { button, icon, iconButton, menu, row, section } from "./widgets.js";
import { capitalised, counted, goalInWords, titleOf } from "./words.js";

/** @typedef {import("./app.js").App} App */
/** @typedef {import("./api.js").Field} Field */

const DRAWN = ["pins", "border"];
const MOST_PINS_LISTED = 12;
const LONGEST_SIDE = 4096;

/** @param {App} app */
export function questionForm(app) {
  const isAsking = app.store.work.mode === "ask";
  const rest = app.set ? [frame(app), pins(app), rules(app), goal(app), isAsking && search(app)] : [];
  const help = button("How it works", "help", () => app.showDialog("help"), { class: "narrow-only" });
  return [tiles(app), ...rest, help];
}

/** @param {App} app */
function tiles(app) {
  const [name, set] = [String(app.store.work.keys.tiles ?? "base"), app.set?.data];
  const names = [...new Set([...app.start.sets, ...app.start.uploads, name])].map((each) => pair(each, each));
  const doubts = set?.tiles.flatMap((tile) => tile.doubtful).length;
  const size =
    set && `${counted(set.tiles.length, "kind")}, ${set.total === null ? "no limit" : counted(set.total, "tile")}`;
  return section(
    "Tiles",
    row(
      list(names, name, (tiles) => app.store.ask({ tiles }), { "aria-label": "Tile set", class: "grows" }),
      button("Sides", null, () => app.showDialog("sides"), { title: "See how the tiles' sides were read" }),
    ),
    size && h("p.quiet", {}, size, doubts ? h("b", {}, `. ${counted(doubts, "side")} in doubt`) : null),
    faultOf(app.error, "tiles"),
  );
}

/** @param {App} app */
function frame(app) {
  const [{ store, set }, { keys }] = [app, app.store.work];
  const [own, border] = [frameOf(keys), set?.data.rules.find((rule) => rule.key === "border")];
  /** @param {"width" | "height"} side */
  const length = (side) =>
    number(own?.[side], (cells) => own && cells && store.edit(framing(keys, { ...own, [side]: cells })), {
      "aria-label": capitalised(side),
      min: 1,
      max: LONGEST_SIDE,
      required: true,
      disabled: !own,
    });
  /** @param {boolean} isAny */
  const setAny = (isAny) => {
    const first = set?.data.frame ?? {};
    const frame = frameOf(first);
    app.drawing.reset("pin");
    store.edit(isAny || !frame ? withoutFrame() : { ...first, ...framing(keys, frame) });
  };
  const unset = set?.data.border ? `${set.data.border} (default)` : "Default";
  return section(
    "Frame",
    row(length("width"), "×", length("height"), h("label.check", {}, checkbox(!own, setAny), "Any shape")),
    faultOf(app.error, "size", "shape"),
    own &&
      border &&
      h("div", { class: conflictIn(app, "border") }, [
        labelled(border, keys.border, (value) => store.edit({ border: value }), app.error, unset),
      ]),
    keys.start !== undefined &&
      boardCard(app, "Kept board", "Only what lies inside the dashed line is made again.", "start", "erase"),
    keys.hint !== undefined &&
      boardCard(app, "Hint", "The search starts from an earlier board, which fixes nothing.", "hint"),
  );
}

/**
 * @param {App} app
 * @param {string} title
 * @param {string} meaning
 * @param {...string} keys
 */
function boardCard({ store, error }, title, meaning, ...keys) {
  const remove = () => store.edit(Object.fromEntries(keys.map((key) => [key, undefined])));
  return h(
    "div.rule",
    {},
    h("header", {}, h("h3", {}, title), iconButton(`Remove ${title}`, "cross", remove)),
    h("p.quiet", {}, meaning),
    faultOf(error, ...keys),
  );
}

/** @param {App} app */
function pins(app) {
  const [{ store }, { keys }] = [app, app.store.work];
  const [all, help] = [pinsOf(keys), app.set?.data.rules.find((rule) => rule.key === "pins")?.help];
  /** @param {import("./keys.js").Pin} pin */
  const chip = (pin) => {
    const isAtOdds = app.conflict.some(({ cell }) => cell && isSame(pin, { x: cell[0], y: cell[1] }));
    const onclick = () => store.edit(keepingPins(keys, (each) => each.text !== pin.text));
    const props = { type: "button", class: isAtOdds && "conflict", "aria-label": `Unpin ${pin.text}`, onclick };
    return h("button.chip.pinned", props, isAtOdds && icon("warning"), pin.text, icon("cross"));
  };
  /** @type {Parameters<typeof textBox>[1]} */
  const add = (text, box) => {
    box.value = "";
    if (text) store.edit({ pins: [...itemsOf(keys.pins), text] });
  };
  const more = all.length > MOST_PINS_LISTED && h("span.quiet", {}, `and ${all.length - MOST_PINS_LISTED} more`);
  const clear = all.length > 2 && button("Unpin all", null, () => store.edit({ pins: undefined }), { class: "chip" });
  return section(
    "Pins",
    all.length > 0 && h("div.chips", {}, all.slice(-MOST_PINS_LISTED).map(chip), more, clear),
    textBox("", add, { "aria-label": "Type a pin", title: help, placeholder: "Or type one: 3,3:north=city" }),
    faultOf(app.error, "pins"),
  );
}

/** @param {App} app */
function rules(app) {
  const { keys } = app.store.work;
  const all = app.set?.data.rules.filter((rule) => !DRAWN.includes(rule.key)) ?? [];
  const unused = all.filter((rule) => keys[rule.key] === undefined && rule.takes !== "sequence");
  /** @param {string} key It is stated, and demands nothing yet. */
  const add = (key) => {
    const takes = all.find((rule) => rule.key === key)?.takes;
    app.store.edit({ [key]: takes === "flag" ? true : takes === "several" ? [] : "" });
  };
  return section(
    "Rules",
    h(
      "div.stack",
      {},
      all.filter((rule) => keys[rule.key] !== undefined).map((rule) => ruleCard(app, rule)),
    ),
    menu(
      "Add a rule",
      unused.map((rule) => pair(rule.key, titleOf(rule.key))),
      add,
    ),
  );
}

/**
 * @param {App} app
 * @param {Field} rule
 */
function ruleCard(app, rule) {
  const [{ key }, { store }] = [rule, app];
  const [fault, conflict] = [faultOf(app.error, key), conflictIn(app, key)];
  /** @type {import("./fields.js").Setter} */
  const set = (value) => store.edit({ [key]: value });
  return h(
    "div.rule",
    { id: `rule-${key}`, class: conflict },
    h(
      "header",
      {},
      h("h3", {}, h("label", { for: `key-${key}` }, titleOf(key))),
      conflict && h("span.tag", {}, icon("warning"), "In conflict"),
      iconButton(`Remove ${titleOf(key)}`, "cross", () => set(undefined)),
    ),
    h("p.quiet", {}, rule.help),
    rule.takes !== "flag" && control(rule, store.work.keys[key], set, Boolean(fault), "Choose…"),
    fault,
  );
}

/**
 * @param {App} app
 * @param {string} key
 */
function conflictIn(app, key) {
  return app.conflict.some((demand) => demand.key === key) && "conflict";
}

/** @param {App} app */
function goal({ store, set, error }) {
  const [{ keys }, goals] = [store.work, set?.data.goals ?? []];
  const chosen = goals.find((each) => keys[each.key] === each.value);
  const none = Object.fromEntries(
    goals.flatMap((each) => [each.key, ...Object.keys(each.options)]).map((key) => [key, undefined]),
  );
  /** @param {string} place */
  const choose = (place) => store.edit(place ? { ...none, [goals[+place].key]: goals[+place].value } : none);
  const items = goals.map((each, place) => pair(`${place}`, `${capitalised(each.key)} ${goalInWords(each.value)}`));
  /** @param {[string, string]} option */
  const field = ([key, help]) =>
    h(
      "div",
      {},
      labelled(
        { key, help, metavar: "", takes: "number", choices: [] },
        keys[key],
        (value) => store.edit({ [key]: value }),
        error,
      ),
      h("p.quiet", {}, help),
    );
  return section(
    "Goal",
    list([["", "Any tiling"], ...items], chosen ? `${goals.indexOf(chosen)}` : "", choose, { "aria-label": "Goal" }),
    faultOf(error, ...new Set(goals.map((each) => each.key))),
    Object.entries(chosen?.options ?? {}).map(field),
  );
}

/** @param {App} app */
function search({ store }) {
  const { seed, time_limit, all_cores } = store.work.search;
  /** @param {Partial<import("./api.js").Search>} changes */
  const set = (changes) => store.change({ search: { ...store.work.search, ...changes }, opened: null });
  return h(
    "details",
    {},
    h("summary", {}, h("h2", {}, "Search")),
    h(
      "label.field",
      {},
      "Seed",
      number(seed, (value) => set({ seed: value }), { required: true, max: 1e15 }),
    ),
    h(
      "label.field",
      {},
      "Seconds at most",
      number(time_limit, (value) => set({ time_limit: value }), { required: true, min: 0.1, step: "any" }),
    ),
    h(
      "label.check",
      {},
      checkbox(all_cores, (isOn) => set({ all_cores: isOn })),
      "Use every core",
    ),
    h("p.quiet", {}, "With one core, a seed always gives the same board."),
  );
}
