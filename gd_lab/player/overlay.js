// What moves on a 3D figure, drawn flat on top of it. Without a GPU, Plotly takes a tenth of a
// second to render the surface, and would do so again for each frame.

import { seenPoint, viewpoint } from "./plotly_internals.js";

/** @typedef {{trace: any, columns: import("./scene.js").Numbers[]}} Moving */

const SVG = "http://www.w3.org/2000/svg";

export class Overlay {
  /** @param {HTMLElement} plot */
  constructor(plot) {
    this.plot = plot;
    this.root = document.createElementNS(SVG, "svg");
    this.root.classList.add("gd-overlay");
    // Not in the style sheet, which a saved picture is without.
    this.root.style.cssText = "fill: none; stroke-linecap: round; stroke-linejoin: round";
    /** @type {Moving[]} */
    this.moving = [];
    this.seenFrom = "";
    this.watcher = 0;
  }

  /** Lines and dots, in place of the last ones. With none, it goes away. @param {Moving[]} moving */
  show(moving) {
    this.moving = moving;
    cancelAnimationFrame(this.watcher);
    if (!moving.length) return this.root.remove();
    if (this.plot.lastChild !== this.root) this.plot.append(this.root);
    this.seenFrom = "";
    this.follow();
  }

  /** The figure glides on after it is turned, with no event, so look at it in every frame. */
  follow() {
    this.watcher = requestAnimationFrame(() => this.follow());
    const seenFrom = viewpoint(this.plot);
    if (!seenFrom || seenFrom === this.seenFrom) return;
    this.seenFrom = seenFrom;
    this.root.replaceChildren(...this.moving.map((each) => this.shape(each)));
  }

  /** A dot is a line of no length, with round ends. @param {Moving} moving */
  shape({ trace: { line, marker }, columns: [x, y, z] }) {
    const pixels = Array.from(x, (_, i) => seenPoint(this.plot, [x[i], y[i], z[i]]));
    const pieces = pixels.map((at, i) => (at ? `${pixels[i - 1] ? "L" : "M"}${at}h0` : ""));
    const shape = document.createElementNS(SVG, "path");
    shape.setAttribute("d", pieces.join(""));
    shape.setAttribute("stroke", (marker ?? line).color);
    shape.setAttribute("stroke-width", String(marker ? 2.2 * marker.size : line.width / 2));
    return shape;
  }
}
