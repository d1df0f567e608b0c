// Python fits the axes to each start. One that is set by hand keeps the axes it was set on.

/** @typedef {import("./scene.js").PanelSpec} PanelSpec */

export class HeldAxes {
  constructor() {
    /** @type {PanelSpec | null} The panel as it was when the start was taken hold of. */
    this.held = null;
    this.start = ""; // where it was let go, once Python has drawn that
  }

  /** @param {PanelSpec} spec */
  hold(spec) {
    [this.held, this.start] = [spec, ""];
  }

  /**
   * The panel on the held axes, until its data changes, another start is chosen, or the run no
   * longer fits. @param {PanelSpec} spec @param {boolean} dragged @returns {PanelSpec}
   */
  applied(spec, dragged) {
    const { held } = this;
    const handles = spec.traces[spec.pointer?.handles ?? -1];
    const shown = handles ?? (spec.pointer?.sets === "start" && spec.tracks.path);
    if (held?.view !== spec.view || !shown) this.held = null;
    if (!held || !this.held) return spec;
    const { xaxis, yaxis } = held.layout;
    if (!dragged) {
      const start = String(handles ? handles.y : [shown.x[0], shown.y[0]]);
      this.start ||= start;
      if (start !== this.start || !fits(shown.x, xaxis.range) || !fits(shown.y, yaxis.range)) {
        this.held = null;
        return spec;
      }
    }
    const layout = { ...spec.layout, xaxis, yaxis };
    if (handles) return { ...spec, layout };
    // Contours and their values are cut to the axes, so they stay too.
    const isContour = (/** @type {any} */ trace) => trace.fill || trace.textfont;
    const traces = [...held.traces.filter(isContour), ...spec.traces.filter((t) => !isContour(t))];
    return { ...spec, layout, traces };
  }
}

/** @param {import("./scene.js").Numbers} values @param {number[]} range */
function fits(values, [low, high]) {
  return values.every((value) => low <= value && value <= high);
}
