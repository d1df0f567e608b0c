// The text beside the figures: a title, sums, a table and a few lines.

import { element, swatch } from "./dom.js";

/**
 * @param {import("./scene.js").Explanation} explanation
 * @param {[Text, number][]} gaps Is given each place for a number, and which number goes there.
 * @returns {Node[]}
 */
export function explanationNodes({ title, formula, sums, table, swatches, lines, hint }, gaps) {
  /** @param {import("./scene.js").Piece} piece @returns {Node | string} */
  const typeset = (piece) => {
    if (typeof piece === "string") return piece;
    if ("over" in piece) return fraction(piece.over.map((part) => [part].flat().map(typeset)));
    if ("raised" in piece) return element("sup", {}, ...piece.raised.map(typeset));
    const gap = new Text();
    gaps.push([gap, piece.number]);
    return gap;
  };
  /** @type {Node[]} */
  const parts = [element("div", { class: "gd-title" }, title)];
  if (formula) parts.push(element("div", { class: "gd-formula" }, ...formula.map(typeset)));
  if (sums) {
    /** @param {import("./scene.js").Piece[]} row */
    const sum = (row) => element("div", {}, ...row.map((p) => element("span", {}, typeset(p))));
    parts.push(element("div", { class: "gd-sums" }, ...sums.map(sum)));
  }
  if (table) {
    const [head, ...body] = table;
    const heading = element("tr", {}, ...head.map((text) => element("th", { scope: "col" }, text)));
    const rows = body.map(([name, ...cells], i) => {
      const sample = swatches ? [swatch(swatches[i])] : [];
      const first = element("th", { scope: "row" }, ...sample, name);
      return element("tr", {}, first, ...cells.map((text) => element("td", {}, text)));
    });
    parts.push(element("table", {}, element("thead", {}, heading), element("tbody", {}, ...rows)));
  }
  for (const line of lines ?? [])
    parts.push(element("div", { class: "gd-line" }, ...[line].flat().map(typeset)));
  if (hint) parts.push(element("div", { class: "gd-line gd-hint" }, hint));
  return parts;
}

/** @param {(Node | string)[][]} over The top and the bottom. */
function fraction(over) {
  const parts = over.map((part) => element("span", {}, ...part));
  const said = parts.map((part) => part.textContent).join(" over ");
  return element("span", { class: "gd-fraction", role: "math", "aria-label": said }, ...parts);
}
