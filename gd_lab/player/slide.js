// The player's panels on one canvas, the size of a slide and dark on white, at any frame.
// Each is a second `Figure` of the same spec, out of sight, so the window's size and theme do not count.

import { formatted } from "./controls.js";
import { DASHES, element, SYMBOLS } from "./dom.js";
import { Figure } from "./figure.js";
import { HEIGHT, STYLE, WIDTH } from "./picture.js";
import { camera, drawnOnly, drawnWithout, surfacePicture } from "./plotly_internals.js";
import { sentenceAt, titleAt, verdictAt } from "./scene.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {CanvasRenderingContext2D} Pen */

// In pixels.
const [TEXT, TITLE, SENTENCE] = [16, 19, 24]; // font sizes
const TEXT_IN_3D = 12; // Plotly does not move those labels apart
const LINE = 23; // the height of a title, or of a line of a key
const BAND = 44; // the height of the sentence, and of the readout
const GAP = 16;
const SWATCH = 28;

const NOT_XML = /[\p{Cc}\p{Cs}\ufffe\uffff]/gu; // one in a column's name would spoil the whole picture

export class Slide {
  /** @param {import("./scene.js").Scene} scene @param {Figure[]} figures Those on the screen. */
  constructor(scene, figures) {
    this.scene = scene;
    this.pen = penFor({ width: WIDTH, height: HEIGHT });
    this.pen.textBaseline = "middle";
    this.stage = document.body.appendChild(element("div", { class: "gd-slide", inert: "" }));
    const top = this.sentence(0) === undefined ? GAP : BAND;
    const room = { x: GAP, y: top, width: WIDTH - 2 * GAP, height: HEIGHT - top - BAND };
    const boxes = arranged(room, figures.length, scene.kind === "landscape");
    // Several panels may carry a race's key, and one of them is enough.
    const keyed = figures.findLast(({ spec }) => spec.legend.length);
    this.panels = figures.map(
      (figure, i) => new SlidePanel(this, figure, boxes[i], figure === keyed),
    );
  }

  /** @param {number} frame */
  sentence(frame) {
    return sentenceAt(this.scene, frame) ?? verdictAt(this.scene, frame)?.title;
  }

  /** @param {number} frame */
  async pixels(frame) {
    const { pen, scene } = this;
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    const line = { x: GAP, y: 0, width: WIDTH - 2 * GAP, height: BAND };
    write(pen, this.sentence(frame) ?? "", line, `bold ${SENTENCE}px`);
    const width = line.width / Math.max(scene.readout.length, 4);
    for (const [i, { label, values, digits, after }] of scene.readout.entries()) {
      const place = { x: GAP + i * width, y: HEIGHT - BAND, width: width - GAP, height: BAND };
      write(pen, `${label} ${formatted(values[frame], digits)}${after}`, place, `${TITLE}px`);
    }
    await Promise.all(this.panels.map((panel) => panel.paint(frame)));
    return new Uint32Array(pen.getImageData(0, 0, WIDTH, HEIGHT).data.buffer);
  }

  remove() {
    for (const { figure } of this.panels) {
      figure.overlay.show([]);
      window.Plotly.purge(figure.plot);
    }
    this.stage.remove();
  }
}

class SlidePanel {
  /** @param {Slide} slide @param {Figure} seen @param {Box} box @param {boolean} withLegend */
  constructor(slide, seen, box, withLegend) {
    const { legend, layout, pointer } = seen.spec;
    const traces = seen.spec.traces.filter((_, i) => i !== pointer?.handles); // nothing to grab
    const named = traces.filter(({ name, meta }) => name && !meta?.mark);
    this.slide = slide;
    this.heading = { ...box, height: LINE };
    this.key = flowed(slide.pen, withLegend ? [...named, ...legend] : named, box);
    const top = (this.key.at(-1)?.place.y ?? box.y) + LINE + 2;
    /** @type {Box} The plot's own. */
    this.box = { ...box, y: top, height: box.y + box.height - top };

    const host = slide.stage.appendChild(element("div"));
    Object.assign(host.style, { width: `${box.width}px`, height: `${this.box.height}px` });
    const turned = layout.scene && { scene: { ...layout.scene, camera: camera(seen.plot) } };
    this.figure = new Figure(host);
    this.figure.spec = { ...seen.spec, traces, layout: { ...layout, ...turned } };
    this.figure.style = { ...STYLE, size: layout.scene ? TEXT_IN_3D : TEXT };
    this.figure.zoomRanges = seen.zoomRanges;
    this.still = penFor(this.box); // what does not move is painted only when the axes change
    /** @type {string | null} */
    this.stillRanges = null;
  }

  /** @param {number} frame */
  async paint(frame) {
    const { figure, box } = this;
    const { pen, scene } = this.slide;
    const { plot, spec } = figure;
    write(pen, titleAt(scene, spec.title, frame), this.heading, `bold ${TITLE}px`);
    for (const { trace, place } of this.key) writeKeyEntry(pen, trace, place);

    figure.frame = frame;
    if (!figure.drawn) figure.draw();
    figure.move();
    const moving = spec.traces.flatMap(({ meta }, i) => (meta ? [i] : []));
    const isFlat = !spec.layout.scene;
    if (this.stillRanges !== figure.drawnRanges) {
      const url = isFlat ? asUrl(drawnWithout(plot, moving), box) : surfacePicture(plot);
      this.still.clearRect(0, 0, box.width, box.height);
      this.still.drawImage(await loaded(url), 0, 0, box.width, box.height);
      this.stillRanges = figure.drawnRanges;
    }
    if (!isFlat) figure.move(); // only a surface that has been rendered tells where its points are
    const moved = isFlat ? drawnOnly(plot, moving) : [figure.overlay.root.cloneNode(true)];
    pen.drawImage(this.still.canvas, box.x, box.y);
    pen.drawImage(await loaded(asUrl(moved, box)), box.x, box.y);
  }
}

/** As on a wide page: two panels over the rest, or one beside them. @param {Box} room @param {number} count @param {boolean} firstIsTall @returns {Box[]} */
function arranged(room, count, firstIsTall) {
  /** @param {Box} box @param {number} parts */
  const row = (box, parts) => {
    const width = Math.floor((box.width + GAP) / parts) - GAP;
    return Array.from({ length: parts }, (_, i) => ({
      ...box,
      width,
      x: box.x + i * (width + GAP),
    }));
  };
  if (firstIsTall && count === 2) {
    const width = Math.round(0.6 * room.width);
    return [
      { ...room, width },
      { ...room, x: room.x + width + GAP, width: room.width - width - GAP },
    ];
  }
  if (count <= 2) return row(room, count);
  const height = Math.round((count === 3 ? 0.63 : 0.55) * room.height);
  const below = { ...room, y: room.y + height, height: room.height - height };
  return [...row({ ...room, height: height - GAP / 2 }, 2), ...row(below, count - 2)];
}

/** The place of each entry of a key, in lines under the title. @param {Pen} pen @param {any[]} traces @param {Box} box */
function flowed(pen, traces, box) {
  pen.font = `${TEXT}px ${STYLE.family}`;
  let [x, y] = [box.x, box.y + LINE];
  return traces.map((trace) => {
    const width = Math.min(SWATCH + Math.ceil(pen.measureText(trace.name).width), box.width);
    if (x + width > box.x + box.width) [x, y] = [box.x, y + LINE];
    const place = { x, y, width, height: LINE };
    x += width + GAP;
    return { trace, place };
  });
}

/** @param {Pen} pen @param {any} trace @param {Box} place */
function writeKeyEntry(pen, { name, line, marker }, place) {
  const { color, symbol, dash } = marker ?? line;
  const ink = color === "currentColor" ? STYLE.ink : color;
  if (symbol) write(pen, SYMBOLS[symbol], { ...place, x: place.x + 8 }, `${TEXT}px`, ink);
  if (dash) {
    Object.assign(pen, { strokeStyle: ink, lineWidth: 3 });
    pen.setLineDash((DASHES[dash] ?? dash).match(/\d+/g)?.map(Number) ?? []);
    pen.stroke(new Path2D(`M${place.x} ${place.y + LINE / 2}h${SWATCH - 4}`));
  }
  write(pen, name, { ...place, x: place.x + SWATCH, width: place.width - SWATCH }, `${TEXT}px`);
}

/** On a new canvas. @param {{width: number, height: number}} size */
function penFor({ width, height }) {
  const canvas = Object.assign(element("canvas"), { width, height });
  return /** @type {Pen} */ (canvas.getContext("2d", { willReadFrequently: true }));
}

/** One line, narrowed if it would not fit. @param {Pen} pen @param {string} text @param {Box} box @param {string} size */
function write(pen, text, box, size, color = STYLE.ink) {
  Object.assign(pen, { font: `${size} ${STYLE.family}`, fillStyle: color });
  pen.fillText(text, box.x, box.y + box.height / 2, box.width);
}

/** @param {Node[]} parts Of an SVG. @param {Box} box */
function asUrl(parts, { width, height }) {
  const inside = parts.map((part) => new XMLSerializer().serializeToString(part)).join("");
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${inside}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg.replace(NOT_XML, " "))}`;
}

/** @param {string} src @returns {Promise<HTMLImageElement>} */
const loaded = (src) =>
  new Promise((resolve, onerror) => {
    const image = Object.assign(new Image(), { src, onload: () => resolve(image), onerror });
  });
