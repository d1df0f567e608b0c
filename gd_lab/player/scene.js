// What Python sends. `gd_lab/scenes/scene.py` explains the fields.

/**
 * @typedef {Float32Array | Float64Array | Uint8Array | Uint16Array | Uint32Array} Numbers
 * @typedef {{x: Numbers, y: Numbers, z?: Numbers, pick?: Numbers, points: number,
 *   bend_from?: Numbers, bend_to?: Numbers}} Track
 * @typedef {{track?: string, lag?: number, grow?: boolean, until?: number, last?: number,
 *   whole?: boolean, joins?: boolean, mark?: string}} Meta
 * @typedef {{sets: string, hint: string, unit?: number, handles?: number, track?: string,
 *   axes?: number, pans?: boolean}} PointerAction A start has `axes` numbers, or else two.
 * @typedef {{title: string, summary: string, view: string, traces: any[], layout: any,
 *   tracks: Record<string, Track>, pointer: PointerAction | null, legend: any[],
 *   backdrop: any[] | null}} PanelSpec
 * @typedef {{over: (string | Piece[])[]}} Fraction
 * @typedef {{raised: Piece[]}} Raised
 * @typedef {string | Fraction | Raised | {number: number}} Piece The last is a gap for a number.
 * @typedef {{color: string, symbol?: string, dash?: string}} Look
 * @typedef {{title: string, formula?: Piece[], lines?: (string | Piece[])[], sums?: Piece[][],
 *   table?: string[][], swatches?: Look[],
 *   hint?: string, frame?: number}} Explanation
 * @typedef {{by_step: Record<string, Explanation>, marks: Record<string, Track>}} WorkedSteps
 * @typedef {{label: string, values: Numbers, digits: number, after: string}} Reading
 * @typedef {{setting: string, label: string, value: string | boolean,
 *   options?: Record<string, string>}} Choice
 * @typedef {{label: string, frame: number, setting: string, values: string[], verdicts: string[],
 *   labels: string[], stops: number[], explanations: Record<string, Explanation>}} RateSlider
 * @typedef {{id: string, kind: string, run: string, panels: PanelSpec[], steps: Numbers,
 *   times: Numbers, readout: Reading[], choices: Choice[], explanation: Explanation | null,
 *   worked_steps: WorkedSteps | null, rate_slider: RateSlider | null,
 *   numbers: Reading[], narration: {sentences: string[], which: Numbers} | null,
 *   ticks: Numbers | null, joined: Numbers | null} & Labels} Scene
 * @typedef {object} Labels What is added to a scene on its way to the player.
 * @property {boolean} [presented] On a projector.
 * @property {string} [topic] A paused run stays paused for as long as this stays the same.
 * @property {number} [answered] The serial number of the player's last change that has been made.
 * @property {{view: string, query: string, secret?: string}} [source] What to ask the route for.
 * @property {string} [address] The query that belongs in the address, if that is bare.
 * @property {string} [key] Stands for the settings of a rerun's scene.
 * @property {string[]} [trail] From the route: that key before the edits, and after each.
 * @property {Edit} [dragged] The drag that this scene answers, which is still going on.
 * @property {number | null} [asked] The tick around which this scene has every step.
 * @typedef {{setting: string, text: string, bySlider?: boolean}} Edit A change of one setting.
 * @typedef {"move" | "commit" | "cancel"} Phase
 */

const ARRAYS = {
  f4: Float32Array,
  f8: Float64Array,
  u1: Uint8Array,
  u2: Uint16Array,
  u4: Uint32Array,
};

/** Plotly drops a trace that has no points, so an empty one has a gap. */
export const NOTHING = [Float64Array.of(Number.NaN), Float64Array.of(Number.NaN)];

/** @param {string} json @returns {Scene} */
export function decode(json) {
  return JSON.parse(json, (_, value) => {
    if (!value?.bdata && value?.bdata !== "") return value;
    if (value.shape) return value; // a grid, which only Plotly reads
    const text = atob(value.bdata);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return new ARRAYS[/** @type {keyof typeof ARRAYS} */ (value.dtype)](bytes.buffer);
  });
}

/**
 * The coordinates that a trace shows in a frame.
 * @param {Track} track @param {Meta} meta @param {number} frame @returns {Numbers[]}
 */
export function pointsAt(track, meta, frame) {
  const columns = track.z ? [track.x, track.y, track.z] : [track.x, track.y];
  if (meta.whole) return columns;
  const at = Math.min(frame - (meta.lag ?? 0), meta.until ?? frame);
  if (at < 0) return NOTHING;
  const first = meta.grow ? Math.max(0, at - (meta.last ?? at)) : at;
  const [from, to] = [first * track.points, (at + 1) * track.points];
  const pick = track.pick?.subarray(from, to);
  const points = columns.map((values) => {
    if (pick) return Float64Array.from(pick, (i) => values[i]);
    return values.length === track.points ? values : values.subarray(from, to);
  });
  return track.bend_from && track.bend_to ? bent(points, track.bend_from, track.bend_to) : points;
}

/**
 * A straight line with its heights looked up in a table: its ends, and each entry that it passes.
 * @param {Numbers[]} line @param {Numbers} from @param {Numbers} to @returns {Numbers[]}
 */
function bent([[left, right], [first, last]], from, to) {
  const passed = [...from].filter((height) => height > first !== height > last);
  if (first > last) passed.reverse();
  const places = passed.map(
    (height) => left + (right - left) * ((height - first) / (last - first)),
  );
  return [
    Float64Array.of(left, ...places, right),
    Float64Array.from([first, ...passed, last], (height) => heightAt(height, from, to)),
  ];
}

/** The height of joined points at some x, which is level past their ends. @param {number} x @param {Numbers} xs @param {Numbers} ys */
function heightAt(x, xs, ys) {
  const i = Math.min(lastAtMost(xs, x), xs.length - 2);
  const share = Math.min(Math.max((x - xs[i]) / (xs[i + 1] - xs[i]) || 0, 0), 1);
  return ys[i] + (ys[i + 1] - ys[i]) * share;
}

/**
 * Upright strokes from some points to a line or a curve, as it is drawn.
 * @param {Numbers} x @param {Numbers} y @param {Numbers[]} line @returns {Numbers[]}
 */
export function joined(x, y, [across, up]) {
  const [xs, ys] = [0, 1].map(() => new Float64Array(3 * x.length).fill(Number.NaN));
  for (let i = 0; i < x.length; i++) {
    xs.set([x[i], x[i]], 3 * i);
    ys.set([y[i], heightAt(x[i], across, up)], 3 * i);
  }
  return [xs, ys];
}

/** The sentence over the panels in a frame. @param {Scene} scene @param {number} frame */
export const sentenceAt = ({ narration }, frame) => narration?.sentences[narration.which[frame]];

/** Where the frames are rates, what is said of one. @param {Scene} scene @param {number} frame */
export const verdictAt = ({ rate_slider }, frame) =>
  rate_slider?.explanations[rate_slider.verdicts[frame]];

/** A panel's title, which may name the frame's rate. @param {Scene} scene @param {string} title @param {number} frame */
export const titleAt = ({ rate_slider: rates }, title, frame) =>
  rates ? title.replace(rates.labels[rates.frame], rates.labels[frame]) : title;

/** The clock's reading in each frame. @param {Scene} scene */
export const ticksOf = (scene) => scene.ticks ?? scene.steps;

/**
 * Whether the frame beside this one, before (−1) or after (1), is more than one real step away.
 * @param {Scene} scene @param {number} frame @param {number} side
 */
export function hasGap({ steps, joined, rate_slider }, frame, side) {
  const later = Math.max(frame, frame + side);
  if (rate_slider || later < 1 || later >= steps.length) return false;
  return joined ? !joined[later] : steps[later] - steps[later - 1] > 1;
}

/** The last index whose value is at most `limit`, in rising values. @param {Numbers} values @param {number} limit */
export function lastAtMost(values, limit) {
  return Math.max(
    values.findLastIndex((value) => value <= limit),
    0,
  );
}
