// The keyboard, a presenter's clicker, and the full screen.

import { button, element } from "./dom.js";

const LIST = [
  ["Space", "play or pause"],
  ["→ or Page Down", "one step forward"],
  ["← or Page Up", "one step back"],
  ["Home, End", "the start, the end"],
  ["+, −", "faster, slower"],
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
    player.presenting && player.root.isConnected && player.ask({ set: { present: "0" } });
  const [forward, back] = [() => player.step(1), () => player.step(-1)];
  /** @type {Record<string, () => unknown>} */
  const anywhere = {
    " ": () => player.toggle(),
    ArrowRight: forward,
    ArrowLeft: back,
    Home: () => player.pauseAt(0),
    End: () => player.pauseAt(Infinity),
    "+": () => changeSpeed(1),
    "-": () => changeSpeed(-1),
    "?": () => list.showModal(),
  };
  /** @type {Record<string, () => unknown>} These scroll the page, unless it is being presented. */
  const whenPresenting = {
    ...anywhere,
    PageDown: forward,
    ArrowDown: forward,
    PageUp: back,
    ArrowUp: back,
    Escape: leave,
  };

  // A control that was reached with Tab keeps its keys. One that was merely clicked gives them up.
  let tabbed = false;
  addEventListener("pointerdown", () => (tabbed = false), true);
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    tabbed ||= event.key === "Tab";
    const act = (player.presenting ? whenPresenting : anywhere)[event.key];
    const target = /** @type {HTMLElement} */ (event.target);
    if (player.presenting && event.key === "Enter" && target.matches("input[type=text]"))
      setTimeout(() => target.blur());
    if (!act || !player.root.isConnected || event.ctrlKey || event.metaKey || event.altKey) return;
    if (list.open || target.closest("[role=dialog], [aria-expanded=true][role=combobox]")) return;
    const ours = player.root.contains(target);
    const control = target.closest("button, a, select, summary, input, [role=slider]");
    const typing = target.matches(
      "textarea, canvas, input:not([type=range], [type=radio], [type=checkbox])",
    );
    const stepsOnly = ours && target.matches("button") && event.key !== " ";
    const kept = typing || (control && !stepsOnly && (tabbed || !(ours || player.presenting)));
    if (kept && !["PageDown", "PageUp", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  };
  addEventListener("keydown", onKey, true);

  // Only a click may ask for the full screen, and Esc leaves it without any key event.
  addEventListener("click", ({ target }) => {
    const asked = target instanceof Element && target.closest(".st-key-present button");
    if (asked && !player.presenting) document.documentElement.requestFullscreen?.().catch(() => {});
  });
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || leave());
  return list;
}
