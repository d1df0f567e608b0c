// One Plotly figure: drawn in full when it changes, and otherwise only moved.

import { Overlay } from "./overlay.js";
import { drawnTraces, moveDots, movePoints } from "./plotly_internals.js";
import { joined, NOTHING, pointsAt } from "./scene.js";

/** @typedef {import("./scene.js").Numbers} Numbers */
/** @typedef {{ink: string, family: string, size: number}} Style */

const CONFIG = {
  displayModeBar: false,
  doubleClick: false,
  showTips: false,
  showAxisDragHandles: false,
};
const GRID = "rgba(128,128,128,0.16)";
const [PAPER, DARK_PAPER] = ["rgba(255,255,255,", "rgba(24,24,23,"];

/** @param {string} color As the browser computes it, or else a dark one. */
const isLight = (color) => Number(color.match(/^rgba?\((\d+)/)?.[1]) > 128;

export class Figure {
  /** @param {HTMLElement} host */
  constructor(host) {
    /** @type {any} */
    this.plot = host;
    /** @type {import("./scene.js").PanelSpec} */
    this.spec = {
      title: "",
      summary: "",
      view: "",
      traces: [],
      layout: {},
      tracks: {},
      pointer: null,
      legend: [],
      backdrop: [],
    };
    /** @type {Style} */
    this.style = { ink: "", family: "", size: 0 };
    /** @type {{tracks: Record<string, import("./scene.js").Track>, frame: number}} What a worked step adds to the figure. */
    this.marks = { tracks: {}, frame: -1 };
    /** @type {Record<string, any[]> | null} The ranges of a zoom. */
    this.zoomRanges = null;
    this.frame = 0;
    this.drawn = ""; // what was last drawn in full, as text to compare with
    /** @type {any[]} The traces of that drawing. */
    this.drawnTraces = [];
    /** @type {any[]} The still ones that a drag has since given other points. */
    this.placed = [];
    this.drawnView = "";
    this.drawnRanges = "";
    this.zooming = false;
    this.onZoom = () => {};
    this.axesFrozen = false; // during a drag the axes stay as they are, and only points move
    this.overlay = new Overlay(host);
  }

  /** Have Plotly draw the figure, unless only its tracks have changed. */
  draw() {
    const { traces, layout } = this.spec;
    this.axesFrozen &&= !layout.scene && traces.length === drawnTraces(this.plot);
    if (this.axesFrozen) return;
    const { clientWidth: width, clientHeight: height } = this.plot;
    const state = JSON.stringify(
      [traces, layout, this.style, this.zoomRanges, this.zooming, width, height, this.ranges],
      asCompared,
    );
    if (!width) this.drawn = ""; // Plotly still has an older figure, whose points must not be moved
    if (state === this.drawn || !width) return;
    const first = !drawnTraces(this.plot);
    [this.drawn, this.drawnView, this.placed] = [state, this.spec.view, []];
    [this.drawnTraces, this.drawnRanges] = [traces, String(this.ranges)];
    if (layout.scene) window.gdAllTraces?.();
    const figure = this.figure(width, height);
    const scrollZoom = this.zooming && this.pans ? "cartesian" : "gl3d";
    if (layout.scene) figure.data = figure.data.filter(({ meta }) => !meta); // the overlay's
    window.Plotly.react(this.plot, { ...figure, config: { ...CONFIG, scrollZoom } });
    if (!first) return;
    this.plot.on("plotly_relayout", (/** @type {object} */ change) => {
      if (Object.keys(change).some((key) => key.includes("axis.range"))) this.keepZoom();
      if (!this.spec.layout.scene) this.move();
    });
  }

  /** Whether Python draws more of it, wherever its axes are moved to. */
  get pans() {
    return Boolean(this.spec.pointer?.pans);
  }

  /** The ranges of x and y in this frame, where the view draws back to follow a run. */
  get ranges() {
    const { view } = this.spec.tracks;
    return view ? pointsAt(view, {}, this.frame).map((range) => [...range]) : [];
  }

  /** Keep the axes as they are now, whatever Python sends next. */
  keepZoom() {
    const { xaxis, yaxis } = this.plot.layout;
    this.zoomRanges = { xaxis: [...xaxis.range], yaxis: [...yaxis.range] };
    this.onZoom();
  }

  /** The figure at the current frame, in a style. @param {number} width @param {number} height */
  figure(width, height, style = this.style) {
    const { ink, family, size } = style;
    const layout = themed(this.spec.layout, style);
    for (const name of layout.scene ? [] : ["xaxis", "yaxis"]) {
      const axis = layout[name];
      axis.range = this.ranges[name === "xaxis" ? 0 : 1] ?? axis.range;
      axis.range = this.zoomRanges?.[name] ?? this.datesAsText(axis.range, name === "xaxis");
      const text = fitted(axis.title.text, name, (name === "xaxis" ? width : height) / size);
      axis.title = { text, font: { size }, standoff: size * (name === "xaxis" ? 0.3 : 0.5) };
      Object.assign(axis, { gridcolor: GRID, zeroline: false, showline: true, linecolor: GRID });
      Object.assign(axis, {
        exponentformat: "B",
        minexponent: 4,
        automargin: name === "yaxis" && "left",
      });
    }
    for (const name of layout.scene ? ["xaxis", "yaxis", "zaxis"] : []) {
      Object.assign(layout.scene[name], {
        gridcolor: "rgba(128,128,128,0.5)",
        showspikes: false,
        nticks: 5,
      });
    }
    const margin = layout.scene
      ? { l: 0, r: 0, t: 0, b: 0 }
      : { l: 4.6 * size, r: size, t: 4, b: 2.9 * size };
    const data = this.spec.traces.map((trace) => {
      const made = themed(trace, style);
      const [x, y, z] = this.points(trace);
      return Object.assign(made, { x: this.datesAsText(x, true), y }, z && { z });
    });
    const clear = "rgba(0,0,0,0)";
    Object.assign(layout, {
      width,
      height,
      margin,
      font: { color: ink, family, size },
      showlegend: false,
    });
    Object.assign(layout, {
      paper_bgcolor: clear,
      plot_bgcolor: layout.plot_bgcolor ?? clear,
      uirevision: layout.scene && this.spec.view,
    });
    if (!layout.scene) layout.dragmode = this.zooming && (this.pans ? "pan" : "zoom");
    for (const note of layout.annotations ?? []) [note.x] = this.datesAsText([note.x], true);
    return { data, layout };
  }

  /** Plotly takes a number on a date axis for local time, so spell dates out. @param {any} values @param {boolean} isX */
  datesAsText(values, isX) {
    if (!isX || this.spec.layout.xaxis?.type !== "date") return values;
    return Array.from(values, (/** @type {number} */ ms) => new Date(ms).toJSON()?.slice(0, -1));
  }

  /** @param {{meta?: import("./scene.js").Meta, x: Numbers, y: Numbers, z: Numbers}} trace */
  points({ meta, x, y, z }) {
    if (!meta) return [x, y, z];
    if (meta.track && meta.joins)
      return joined(x, y, pointsAt(this.spec.tracks[meta.track], meta, this.frame));
    if (meta.track) return pointsAt(this.spec.tracks[meta.track], meta, this.frame);
    const mark = this.marks.tracks[meta.mark ?? ""];
    return mark ? pointsAt(mark, meta, this.marks.frame) : NOTHING;
  }

  /** Put the moving traces at the current frame. With `all`, also those that show a whole track. */
  move(all = true) {
    if (!this.drawn) return;
    if (!this.axesFrozen && this.drawnRanges !== String(this.ranges)) this.draw();
    const every = [...this.spec.traces.entries()];
    const moved = every.filter(([i, trace]) =>
      trace.meta ? all || !trace.meta.whole : this.axesFrozen && this.place(i),
    );
    // Redrawn traces are put on top, where new contours would hide the marks that stand still.
    const moving = moved.some(([, trace]) => trace.fill && !trace.meta) ? every : moved;
    const raised = this.spec.layout.scene ? moving.map(([, trace]) => trace) : [];
    this.overlay.show(
      raised.map((trace) => ({ trace: themed(trace, this.style), columns: this.points(trace) })),
    );
    if (this.spec.layout.scene) return;
    movePoints(
      this.plot,
      moving.map(([index, spec]) => ({ index, columns: this.points(spec) })),
    );
  }

  /** Follow a still trace that a drag has moved. True if it must be redrawn for that. @param {number} index */
  place(index) {
    const trace = this.spec.traces[index];
    // The same bowl keeps its contours. The new ones are cut for axes that are not on the screen.
    if ((trace.fill || trace.textfont) && this.spec.view === this.drawnView && !this.placed[index])
      return false;
    const before = this.placed[index] ?? this.drawnTraces[index];
    if (same(before.x, trace.x) && same(before.y, trace.y)) return false;
    this.placed[index] = trace;
    this.drawn = "in part"; // equals no state, so the draw after the drag is a full one
    if (trace.mode !== "markers" || trace.x.length !== before.x.length) return true;
    moveDots(this.plot, index, [trace.x, trace.y]);
    return false;
  }
}

/** A copy with the theme's ink, and with lines and markers that grow with the text. @param {any} value @param {Style} style @returns {any} */
function themed(value, style, key = "") {
  if (key.endsWith("color") && value === "currentColor") return style.ink;
  if (key.endsWith("color") && value.startsWith?.(PAPER) && isLight(style.ink))
    return value.replace(PAPER, DARK_PAPER);
  if (key === "width" || key === "size") return (value * style.size) / 12;
  if (Array.isArray(value)) return [...value];
  if (value?.constructor !== Object) return value;
  const copy = /** @type {Record<string, unknown>} */ ({});
  for (const name in value) copy[name] = themed(value[name], style, name);
  return copy;
}

/** An axis title within a figure of so many ems: on one line under it, or two beside it. @param {string} text @param {string} name @param {number} ems */
function fitted(text, name, ems) {
  if (name === "xaxis") return shortened(text, 2.1 * (ems - 5));
  const fit = Math.max(14, 2 * (ems - 3));
  const lines = wrapped(shortened(text, 2 * fit), fit).split("<br>");
  return lines.map((line) => shortened(line, fit + 2)).join("<br>");
}

/** Cut in the middle, as a power or a unit is at the end. @param {string} text @param {number} fit */
function shortened(text, fit) {
  const letters = text.match(/&#?\w+;|./gu) ?? []; // an escaped letter stays in one piece
  if (letters.length <= fit) return text;
  const half = Math.max(1, Math.floor((fit - 1) / 2));
  return `${letters.slice(0, half).join("")}…${letters.slice(-half).join("")}`;
}

/** A title on two lines, if it has more letters than fit on one. @param {string} text @param {number} fit */
export function wrapped(text, fit) {
  const space = text.lastIndexOf(" ", Math.max(fit, text.length / 2 + 4));
  return text.length <= fit || space < 0
    ? text
    : `${text.slice(0, space)}<br>${text.slice(space + 1)}`;
}

/** @param {Numbers | undefined} a @param {Numbers} b */
const same = (a, b) => a?.length === b.length && a.every((value, i) => Object.is(value, b[i]));

/** Typed arrays as short text, and no `meta`, which only picks points. @param {string} key @param {any} value */
function asCompared(key, value) {
  if (key === "meta") return true;
  return ArrayBuffer.isView(value) ? new TextDecoder("latin1").decode(value) : value;
}
