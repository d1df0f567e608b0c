// Building elements. Text only ever becomes text nodes, so nothing that a user named is markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {string} name @param {Node | string} face @param {() => void} act */
export function button(name, face, act) {
  const made = element("button", { type: "button", "aria-label": name, title: name }, face);
  made.onclick = act;
  return made;
}

/** A drawing of one path in a box of `width` by 16. @param {Record<string, string>} path */
export function icon(path, width = 16) {
  const [svg, shape] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", `0 0 ${width} 16`);
  svg.setAttribute("aria-hidden", "true");
  for (const [name, value] of Object.entries(path)) shape.setAttribute(name, value);
  svg.append(shape);
  return svg;
}

/** @type {Record<string, string>} */
export const SYMBOLS = {
  circle: "●",
  "circle-open": "○",
  square: "■",
  diamond: "◆",
  "diamond-open": "◇",
  star: "★",
  "star-open": "☆",
  "triangle-up": "▲",
  "triangle-down": "▼",
  cross: "✚",
  x: "✖",
  pentagon: "⬟",
  hourglass: "⧗",
};

/** @type {Record<string, string>} */
export const DASHES = {
  solid: "none",
  dot: "2 3",
  dash: "6 4",
  dashdot: "6 3 2 3",
  longdash: "10 4",
  longdashdot: "10 3 2 3",
};

/** A small sample of a line, a marker or both. @param {import("./scene.js").Look} look */
export function swatch({ color, symbol, dash }) {
  const made = element("span", { class: "gd-swatch", "aria-hidden": "true" });
  made.style.color = color;
  if (dash) {
    const stroke = { stroke: "currentColor", "stroke-width": "2.5" };
    made.append(icon({ d: "M0 8H24", ...stroke, "stroke-dasharray": DASHES[dash] ?? dash }, 24));
  }
  if (symbol) made.append(SYMBOLS[symbol]);
  return made;
}
