// Clicking and dragging on a figure: to set the start or its line, to move or add a point, or to pick a rate.

import { Handles } from "./handles.js";
import { drawnAxes } from "./plotly_internals.js";

/** @typedef {import("./scene.js").Edit} Edit */
/** @typedef {{change: (edit: Edit, phase: import("./scene.js").Phase) => void, cancel: () => void,
 *   pickRate: (frame: number) => void, unanswered: () => Edit[]}} Listener */

const REACH = 12; // pixels within which a point is grabbed

export class Pointer {
  /** @param {import("./figure.js").Figure} figure @param {Listener} listener */
  constructor(figure, listener) {
    this.figure = figure;
    this.listener = listener;
    /** @type {{row: number, adds: boolean, box: DOMRect, x: number, y: number, moved: boolean,
     *   grabbed: number[], ends: import("./handles.js").End[]} | null} While the button is down. */
    this.pressed = null;
    this.handles = new Handles(figure, listener);
    const plot = /** @type {HTMLElement} */ (figure.plot);
    plot.addEventListener("pointerdown", (event) => this.press(event), true);
    plot.addEventListener("pointermove", (event) => this.drag(event));
    plot.addEventListener("pointerup", (event) => this.release(event), true);
    // A finger on the line moves it up and down, and must not scroll the page.
    const hold = (/** @type {Event} */ event) =>
      this.pressed?.grabbed.length && event.preventDefault();
    plot.addEventListener("touchstart", hold, { capture: true, passive: false });
    // A finger that goes on to scroll the page has set nothing.
    plot.addEventListener("pointercancel", () => this.letGo()?.moved && listener.cancel());
  }

  /** Where the pointer is, in pixels and in values, kept inside the axes. @param {PointerEvent} event */
  locate(event) {
    const [xaxis, yaxis] = drawnAxes(this.figure.plot);
    // Measuring makes the browser lay out the page, so a drag does it once.
    const box = this.pressed?.box ?? this.figure.plot.getBoundingClientRect();
    const raw = [event.clientX - box.left - xaxis.offset, event.clientY - box.top - yaxis.offset];
    const [px, py] = [xaxis, yaxis].map((axis, i) => Math.min(Math.max(raw[i], 0), axis.length));
    /** @param {number} x @param {number} y */
    const away = (x, y) => Math.hypot(xaxis.toPixel(x) - px, yaxis.toPixel(y) - py);
    const inside = px === raw[0] && py === raw[1];
    return {
      box,
      inside,
      away,
      xaxis,
      px,
      py,
      x: valueAt(xaxis, px, this.figure.spec.pointer?.unit),
      y: valueAt(yaxis, py),
    };
  }

  /** @param {PointerEvent} event */
  press(event) {
    const { spec, zooming, plot } = this.figure;
    if (!spec.pointer || zooming || event.button) return;
    const { box, inside, away, px, py } = this.locate(event);
    if (!inside) return;
    const [grabbed, ends] = [this.handles.grabbed(px, py), this.handles.ends];
    if (spec.pointer.sets === "line" && !grabbed.length) return;
    const { x, y } = spec.traces[0];
    const gaps = spec.pointer.sets === "point" ? Array.from(x, (_, i) => away(x[i], y[i])) : [];
    const nearest = Math.min(...gaps);
    // Away from every point it is a new row, after any that Python has yet to send back.
    const coming = this.listener
      .unanswered()
      .map(({ setting, text }) => (setting === "point" ? parseInt(text, 10) + 1 : 0));
    const adds = nearest >= REACH && !grabbed.length;
    const row = adds ? Math.max(gaps.length, ...coming) : gaps.indexOf(nearest);
    this.pressed = {
      row,
      adds,
      box,
      x: event.clientX,
      y: event.clientY,
      moved: false,
      grabbed,
      ends,
    };
    plot.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const pressed = this.pressed;
    if (
      !pressed ||
      (!pressed.moved && Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) < 4)
    )
      return;
    pressed.moved = true;
    this.report(event, pressed, false);
  }

  /** @param {PointerEvent} event */
  release(event) {
    const pressed = this.letGo();
    // A click on an existing point, with no drag, must not nudge it.
    if (pressed?.adds || pressed?.moved) this.report(event, pressed, true);
  }

  letGo() {
    const pressed = this.pressed;
    this.pressed = null;
    return pressed;
  }

  /** @param {PointerEvent} event @param {NonNullable<Pointer["pressed"]>} pressed @param {boolean} done */
  report(event, { row, grabbed, ends, y: from }, done) {
    const phase = done ? "commit" : "move";
    if (grabbed.length)
      return this.handles.report(this.handles.shifted(ends, grabbed, event.clientY - from), phase);
    const { pointer, tracks } = this.figure.spec;
    const { x, y, xaxis, px } = this.locate(event);
    if (pointer?.track) {
      const gaps = Array.from(tracks[pointer.track].x, (value) =>
        Math.abs(xaxis.toPixel(value) - px),
      );
      this.listener.pickRate(gaps.indexOf(Math.min(...gaps)));
    } else if (pointer) {
      const text = (pointer.sets === "point" ? [row, x, y] : [x, y].slice(0, pointer.axes)).join();
      this.listener.change({ setting: pointer.sets, text }, phase);
    }
  }
}

/** The value under a pixel, with no more digits than a pixel can tell. @param {import("./plotly_internals.js").Axis} axis @param {number} pixel */
function valueAt(axis, pixel, unit = 1) {
  const [value, next] = [pixel, pixel + 1].map((p) => axis.toValue(p) / unit);
  const digits = Math.ceil(Math.log10(Math.abs(value / (next - value)) + 1)) + 1;
  return Number(value.toPrecision(Math.min(digits, 17)));
}
