// A figure with its title, its key and its tools.

import { button, element, swatch } from "./dom.js";
import { Figure } from "./figure.js";
import { HeldAxes } from "./held_axes.js";
import { menu } from "./menu.js";
import { savePicture } from "./picture.js";
import { Pointer } from "./pointer.js";
import { WindowTools } from "./window_tools.js";

export class Panel {
  /** @param {import("./pointer.js").Listener} listener */
  constructor(listener) {
    this.host = element("div", { class: "gd-plot", role: "img" });
    this.figure = new Figure(this.host);
    this.axes = new HeldAxes();
    this.pointer = new Pointer(this.figure, listener);
    this.windowTools = new WindowTools(this.figure, listener);
    this.title = element("div", { class: "gd-title" });
    this.key = element("div", { class: "gd-key" });
    this.zoom = button("Zoom", "Zoom", () => this.toggleZoom());
    const savers = /** @type {const} */ (["png", "svg"]).map((format) =>
      button(`Save as ${format.toUpperCase()}`, `Save as ${format.toUpperCase()}`, () =>
        savePicture(this.figure, this.title.textContent ?? "", format),
      ),
    );
    const tools = menu("Zoom or save", this.zoom, ...savers);
    this.root = element(
      "div",
      { class: "gd-panel", role: "group" },
      this.title,
      this.key,
      this.host,
      ...this.pointer.handles.rings,
      this.windowTools.root,
      tools,
    );
    this.labelled = "";
    /** @type {any[]} */
    this.backdrop = [];
  }

  /** @param {import("./scene.js").PanelSpec} sent */
  set(sent) {
    const figure = this.figure;
    this.backdrop = sent.backdrop ?? this.backdrop;
    const spec = { ...sent, traces: [...this.backdrop, ...sent.traces] };
    if (spec.view !== figure.spec.view && !this.pointer.pressed) figure.zoomRanges = null;
    this.pointer.handles.follow(spec);
    figure.spec = spec;
    this.host.setAttribute("aria-label", spec.summary);
    this.host.dataset.pointer = spec.pointer?.sets ?? "";
    this.zoom.hidden = Boolean(spec.layout.scene) || figure.pans;
    this.windowTools.follow();

    const named = spec.traces.filter((trace) => trace.name);
    const labels = JSON.stringify([
      spec.title,
      spec.pointer,
      named.map((t) => [t.name, t.line, t.marker]),
    ]);
    if (labels === this.labelled) return;
    this.labelled = labels;
    this.title.textContent = spec.title;
    this.root.setAttribute("aria-label", spec.title);
    const entries = named.map(({ name, line, marker, meta }) =>
      element("span", meta?.mark ? { class: "gd-marked" } : {}, swatch(marker ?? line), name),
    );
    const hint = spec.layout.scene ? "Drag to turn it" : spec.pointer?.hint;
    if (hint) entries.push(element("span", { class: "gd-hint" }, hint));
    this.key.replaceChildren(...entries);
  }

  /** Pressed, a drag zooms. Released, the whole picture is back. */
  toggleZoom() {
    const figure = this.figure;
    figure.zooming = !figure.zooming;
    if (!figure.zooming) figure.zoomRanges = null;
    this.zoom.setAttribute("aria-pressed", String(figure.zooming));
    this.host.classList.toggle("gd-zooming", figure.zooming);
    figure.draw();
  }
}
