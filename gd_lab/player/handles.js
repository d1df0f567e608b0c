// The two handles of a line that can be moved. This tells Python where they are, and Python
// works out the line through them.

import { element } from "./dom.js";
import { drawnAxes } from "./plotly_internals.js";

/** @typedef {{x: number, y: number}} End A handle, in the values of the axes. */

const HANDLE_REACH = 22; // pixels; a fingertip is about twice as wide
const LINE_REACH = 8;
const KEY_STEP = 0.01; // of the axis's height

export class Handles {
  /** @param {import("./figure.js").Figure} figure @param {import("./pointer.js").Listener} listener */
  constructor(figure, listener) {
    this.figure = figure;
    this.listener = listener;
    /** @type {End[] | null} Where the keys have put them, which Python may not have drawn yet. */
    this.keyed = null;
    this.rings = ["Left", "Right"].map((side, i) => this.ring(side, i));
  }

  /** @returns {End[]} */
  get ends() {
    const { pointer, traces } = this.figure.spec;
    if (pointer?.handles === undefined) return [];
    const { x, y } = traces[pointer.handles];
    return [0, 1].map((i) => ({ x: x[i], y: y[i] }));
  }

  /** The handles that a press at this pixel takes: one, both on the line, or none. @param {number} px @param {number} py */
  grabbed(px, py) {
    const [xaxis, yaxis] = drawnAxes(this.figure.plot);
    const offsets = this.ends.map(({ x, y }) => [xaxis.toPixel(x) - px, yaxis.toPixel(y) - py]);
    if (!offsets.length) return [];
    const gaps = offsets.map((offset) => Math.hypot(...offset));
    if (Math.min(...gaps) < HANDLE_REACH) return [gaps.indexOf(Math.min(...gaps))];
    const [[ax, ay], [bx, by]] = offsets;
    return Math.abs(ax * by - ay * bx) < LINE_REACH * Math.hypot(bx - ax, by - ay) ? [0, 1] : [];
  }

  /** The handles, with some moved down by so many pixels, but not off the axes. @param {End[]} ends @param {number[]} which @param {number} pixels */
  shifted(ends, which, pixels) {
    const [, yaxis] = drawnAxes(this.figure.plot);
    const tops = which.map((i) => yaxis.toPixel(ends[i].y));
    const edge = 0.02 * yaxis.length;
    const by = Math.min(
      Math.max(pixels, edge - Math.min(...tops)),
      yaxis.length - edge - Math.max(...tops),
    );
    return ends.map(({ x, y }, i) => ({
      x,
      y: which.includes(i) ? yaxis.toValue(yaxis.toPixel(y) + by) : y,
    }));
  }

  /** @param {End[]} ends @param {import("./scene.js").Phase} phase */
  report(ends, phase) {
    const { pointer } = this.figure.spec;
    const text = `through ${ends.flatMap(({ x, y }) => [x / (pointer?.unit ?? 1), y])}`;
    this.listener.change({ setting: "start", text }, phase);
  }

  /** Tell a screen reader where the handles are. @param {import("./scene.js").PanelSpec} spec */
  follow(spec) {
    const at = spec.pointer?.handles;
    const heights = at === undefined ? [] : [...spec.traces[at].y];
    for (const [i, ring] of this.rings.entries()) {
      ring.hidden = at === undefined;
      if (at === undefined) continue;
      [ring.ariaValueMin, ring.ariaValueMax] = spec.layout.yaxis.range.map(String);
      ring.ariaValueNow = heights[i].toPrecision(4);
    }
  }

  /** A ring that Tab puts round a handle. The arrow keys then move it. @param {string} side @param {number} i */
  ring(side, i) {
    const made = element("div", {
      class: "gd-handle",
      role: "spinbutton",
      tabindex: "0",
      "aria-label": `${side} handle of the line`,
    });
    const place = () => {
      const { plot } = this.figure;
      const [xaxis, yaxis] = drawnAxes(plot);
      const { x, y } = (this.keyed ?? this.ends)[i];
      made.style.left = `${plot.offsetLeft + xaxis.offset + xaxis.toPixel(x)}px`;
      made.style.top = `${plot.offsetTop + yaxis.offset + yaxis.toPixel(y)}px`;
    };
    /** @type {Record<string, number>} */
    const downwards = { ArrowUp: -1, ArrowRight: -1, ArrowDown: 1, ArrowLeft: 1 };
    made.onfocus = place;
    made.onblur = (event) => {
      if (!this.rings.some((other) => other === event.relatedTarget)) this.keyed = null;
    };
    made.onkeydown = (event) => {
      if (!downwards[event.key]) return;
      event.preventDefault();
      const pixels = downwards[event.key] * KEY_STEP * drawnAxes(this.figure.plot)[1].length;
      this.keyed = this.shifted(this.keyed ?? this.ends, [i], event.shiftKey ? 5 * pixels : pixels);
      this.report(this.keyed, "move");
      place();
    };
    made.onkeyup = (event) => {
      if (downwards[event.key] && this.keyed) this.report(this.keyed, "commit");
    };
    return made;
  }
}
