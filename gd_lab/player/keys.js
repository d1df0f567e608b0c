// The keyboard, a presenter's clicker, and the full screen.

import { button, element } from "./dom.js";
import { ignoreDoubleClicks, pageButton } from "./page_buttons.js";

const LIST = [
  ["Space", "play or pause"],
  ["→, ←", "one step forward, one back"],
  ["Page Down, Page Up", "the same in Present; in a lesson, its next part or the one before"],
  ["Home, End", "the start, the end"],
  ["+, −", "faster, slower"],
  ["F, N", "in Present: the fix, the next page"],
  ["Esc", "leave Present"],
  ["?", "this list"],
];

/** @param {import("./player.js").Player} player @returns {HTMLDialogElement} the list of keys */
export function listen(player) {
  const rows = LIST.map(([keys, does]) =>
    element("tr", {}, element("th", { scope: "row" }, keys), element("td", {}, does)),
  );
  const list = element("dialog", { "aria-label": "Keys" }, element("table", {}, ...rows));
  list.append(button("Close", "Close", () => list.close()));

  /** @param {number} by */
  const changeSpeed = (by) => {
    const speed = player.controls.speed;
    speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + by, 0), speed.length - 1);
  };
  const leave = () =>
    player.presenting &&
    player.root.isConnected &&
    player.requests.add({ setting: "present", text: "0" });
  const inLesson = () => Boolean(pageButton("back"));
  const forward = () =>
    inLesson() ? pageButton("reveal", "challenge", "next")?.click() : player.step(1);
  const back = () => (inLesson() ? pageButton("back")?.click() : player.step(-1));
  /** @type {Record<string, () => unknown>} */
  const anywhere = {
    " ": () => player.toggle(),
    ArrowRight: () => player.step(1),
    ArrowLeft: () => player.step(-1),
    Home: () => player.pauseAt(0),
    End: () => player.pauseAt(Infinity),
    "+": () => changeSpeed(1),
    "-": () => changeSpeed(-1),
    "?": () => list.showModal(),
  };
  /** @type {Record<string, () => unknown>} Elsewhere these scroll to what is under the player. */
  const withClicker = { ...anywhere, PageDown: forward, PageUp: back };
  const [fix, nextPage] = ["fix-0", "next-page"].map((key) => () => pageButton(key)?.click());
  /** @type {Record<string, () => unknown>} */
  const whenPresenting = {
    ...withClicker,
    ArrowDown: forward,
    ArrowUp: back,
    f: fix,
    F: fix,
    n: nextPage,
    N: nextPage,
    Escape: leave,
  };
  const actions = () => {
    if (player.presenting) return whenPresenting;
    const exported = !player.requests.send;
    return exported || inLesson() ? withClicker : anywhere;
  };

  // A control that was merely clicked gives up its keys. Reached by Tab or a screen reader, it
  // keeps them.
  let clicked = Boolean(document.querySelector(":focus:not(:focus-visible)"));
  addEventListener("pointerdown", () => (clicked = true), true);
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    clicked &&= event.key !== "Tab";
    const act = actions()[event.key];
    const target = /** @type {HTMLElement} */ (event.target);
    if (player.presenting && event.key === "Enter" && target.matches("input[type=text]"))
      setTimeout(() => target.blur());
    if (!act || !player.root.isConnected || event.ctrlKey || event.metaKey || event.altKey) return;
    if (
      list.open ||
      target.closest("[role=dialog], .gd-menu[open], [aria-expanded=true][role=combobox]")
    )
      return;
    const control = target.closest(
      "button, a, select, summary, input, [role=slider], [role=spinbutton]",
    );
    const typing = target.matches(
      "textarea, canvas, input:not([type=range], [type=radio], [type=checkbox], [role=combobox])",
    );
    const stepsOnly = player.root.contains(target) && target.matches("button") && event.key !== " ";
    const kept = typing || (control && !clicked && !stepsOnly);
    if (kept && !["PageDown", "PageUp", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  };
  addEventListener("keydown", onKey, true);
  ignoreDoubleClicks();

  // Only a click may ask for the full screen, and Esc leaves it without any key event.
  addEventListener("click", ({ target }) => {
    const asked = target instanceof Element && target.closest(".st-key-present button");
    if (asked && !player.presenting) document.documentElement.requestFullscreen?.().catch(() => {});
  });
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || leave());
  return list;
}
