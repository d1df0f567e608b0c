// Buttons that pan and zoom a formula. The axes move at once, and Python then draws what is there.

import { button, element } from "./dom.js";

export class WindowTools {
  /** @param {import("./figure.js").Figure} figure @param {import("./pointer.js").Listener} listener */
  constructor(figure, listener) {
    this.figure = figure;
    /** @param {string} text */
    this.commit = (text) => listener.change({ setting: "window", text }, "commit");
    this.pan = button("Pan: drag to move the view, and scroll to zoom", "Pan", () =>
      this.setPanning(!figure.zooming),
    );
    this.root = element(
      "div",
      { class: "gd-window-tools", role: "group", "aria-label": "Window" },
      this.pan,
      button("Zoom in", "+", () => this.zoom(0.5)),
      button("Zoom out", "−", () => this.zoom(2)),
      button("Fit the view to the start", "Fit", () => this.commit("auto")),
    );
    figure.onZoom = () => figure.pans && this.report();
  }

  /** The figure has been given a new panel. */
  follow() {
    const { figure, root } = this;
    if (root.hidden === !figure.pans) return;
    root.hidden = !figure.pans;
    this.setPanning(false);
  }

  /** @param {boolean} panning */
  setPanning(panning) {
    const { figure } = this;
    const changes = figure.zooming !== panning;
    figure.zooming = panning;
    this.pan.ariaPressed = String(panning);
    figure.plot.classList.toggle("gd-zooming", panning);
    if (changes) figure.draw();
  }

  /** @param {number} times As wide as it is now. */
  zoom(times) {
    const { figure } = this;
    const [xaxis, yaxis] = ["xaxis", "yaxis"].map((name) => {
      const [low, high] = figure.plot.layout[name].range;
      return [-1, 1].map((side) => (low + high + side * times * (high - low)) / 2);
    });
    figure.zoomRanges = { xaxis, yaxis };
    figure.draw();
    figure.move();
    this.report();
  }

  /** With no more digits than a pixel can tell. */
  report() {
    const { spec, zoomRanges } = this.figure;
    const ranges = Object.values(zoomRanges ?? {}).slice(0, spec.pointer?.axes);
    const ends = ranges.flatMap(([low, high]) => {
      const digits = Math.ceil(Math.log10((Math.abs(low) + Math.abs(high)) / (high - low))) + 3;
      return [low, high].map((end) => Number(end.toPrecision(Math.min(digits, 17))));
    });
    this.commit(ends.join());
  }
}
