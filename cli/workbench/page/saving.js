// Taking the work away: as files, and as a command.

import { download } from "./api.js";
import { h } from "./dom.js";
import { iconButton, section } from "./widgets.js";

/** @typedef {import("./app.js").App} App */

/** @type {Record<string, string | undefined>} */
const KINDS = {
  ".json": "Answer",
  ".png": "Picture",
  ".webp": "Picture",
  ".gif": "Animation",
  ".tmx": "Tiled map",
  ".tmj": "Tiled map",
  ".csv": "Grid",
  ".pdf": "Plan to print",
};

/**
 * @param {App} app
 * @param {import("./api.js").Board | null} board
 * @param {string} command
 */
export function saving(app, board, command) {
  const { keys, mode } = app.store.work;
  /**
   * @param {string} kind
   * @param {string} suffix
   * @param {Parameters<typeof download>} request
   */
  const file = (kind, suffix, ...request) => {
    const onclick = () => app.attempt(async () => app.say(`Your browser is saving ${await download(...request)}.`));
    return h("button.file", { type: "button", onclick }, kind, h("span.quiet", {}, ` ${suffix}`));
  };
  /** @param {string} suffix */
  const kindOf = (suffix) => (suffix === ".json" && mode === "play" ? "Game" : (KINDS[suffix] ?? "Board"));
  const files = [
    file("Question", ".toml", "save-question", { keys }),
    ...(board?.suffixes.map((suffix) => file(kindOf(suffix), suffix, "save", { board: board.id, suffix })) ?? []),
    command.includes(" hint.csv") && file("Hint", ".csv", "save-hint", { keys }),
  ];
  const isOwnSet = app.start.uploads.includes(String(keys.tiles));
  const copy = async () => {
    await navigator.clipboard.writeText(command);
    app.say("The command is copied.");
  };
  return section(
    "Take it with you",
    h("div.files", {}, files),
    command &&
      h(
        "div.command",
        {},
        h("code", {}, options(command)),
        iconButton("Copy the command", "copy", () => app.attempt(copy)),
      ),
    command &&
      h(
        "p.quiet",
        {},
        filesNeeded(command),
        isOwnSet && `Run it in the folder that holds ${keys.tiles}. `,
        whyItMayDiffer(app),
      ),
  );
}

/** @param {string} command */
function filesNeeded(command) {
  const needed = ["question.toml", "hint.csv"].filter((name) => command.includes(` ${name}`));
  return needed.length > 0 && `It reads ${needed.join(" and ")}, so save ${needed.length > 1 ? "those" : "that"} too. `;
}

/** @param {App} app */
function whyItMayDiffer({ store, watch }) {
  if (!watch.answer || watch.answer.status === "impossible") return null;
  if (store.work.opened) return "This answer was saved earlier, so the command may find another.";
  if (watch.answer.stopped) return "The search was cut short, so the command may end on another board.";
  return store.work.search.all_cores && "With every core at work, the command may find another board.";
}

/**
 * Lines break between the options, and not in them.
 * @param {string} command
 */
function options(command) {
  return command.split(/ (?=--)/).flatMap((option, place) => [place > 0 && " ", h("span", {}, option)]);
}
