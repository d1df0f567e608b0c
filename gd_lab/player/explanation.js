// The text beside the figures: a title, a table and a few lines.

import { element, swatch } from "./dom.js";

/** @param {import("./scene.js").Explanation} explanation @returns {Node[]} */
export function explanationNodes({ title, table, swatches, lines, hint }) {
  /** @type {Node[]} */
  const parts = [element("div", { class: "gd-title" }, title)];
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
  parts.push(...(lines ?? []).map((text) => element("div", { class: "gd-line" }, text)));
  if (hint) parts.push(element("div", { class: "gd-line gd-hint" }, hint));
  return parts;
}
