// A few buttons, folded away behind three dots.

import { element, icon } from "./dom.js";

const DOTS = { d: "M2 8h0M8 8h0M14 8h0", stroke: "currentColor", "stroke-width": "3" };

/** @param {string} name @param {HTMLButtonElement[]} buttons */
export function menu(name, ...buttons) {
  const face = icon({ ...DOTS, "stroke-linecap": "round" });
  const opener = element("summary", { "aria-label": name, title: name }, face);
  const list = element("div", {}, ...buttons);
  const root = element("details", { class: "gd-menu" }, opener, list);
  const close = () => {
    root.open = false;
    opener.focus();
  };
  list.onclick = close;
  root.onkeydown = ({ key }) => void (key === "Escape" && close());
  for (const type of ["pointerdown", "focusin"])
    addEventListener(type, (event) => (root.open &&= event.composedPath().includes(root)), true);
  return root;
}
