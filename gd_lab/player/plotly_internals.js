// Every use of plotly.js's undocumented insides. Read this again before raising plotly's version.

/** @typedef {import("./scene.js").Numbers} Numbers */
/**
 * @typedef {object} Axis An axis as it is on the screen.
 * @property {number} offset Pixels from the figure's left or top edge to where the axis begins.
 * @property {number} length In pixels.
 * @property {(value: number) => number} toPixel Counted from where the axis begins.
 * @property {(pixel: number) => number} toValue
 */

/** How many traces Plotly has drawn, or undefined before it has. @param {any} plot */
export function drawnTraces(plot) {
  return plot.calcdata?.length;
}

/** The x and y axes of a flat figure. @param {any} plot @returns {Axis[]} */
export function drawnAxes(plot) {
  const { xaxis, yaxis } = plot._fullLayout;
  return [xaxis, yaxis].map((axis) => ({
    offset: axis._offset,
    length: axis._length,
    toPixel: (value) => axis.c2p(value),
    toValue: (pixel) => axis.p2c(pixel),
  }));
}

/** Where a 3D figure is seen from, after any turning. @param {any} plot */
export function camera(plot) {
  return plot._fullLayout.scene.camera;
}

/** Text that changes whenever a 3D figure is seen differently. Empty until it is drawn. @param {any} plot */
export function viewpoint(plot) {
  const { model, view, projection } = plot._fullLayout?.scene?._scene?.glplot?.cameraParams ?? {};
  return view ? `${model} ${view} ${projection}` : "";
}

/**
 * The pixel at which a 3D figure shows a point, or null if that is outside its box.
 * @param {any} plot @param {number[]} point
 */
export function seenPoint(plot, point) {
  const { scene, width, height } = plot._fullLayout;
  const { glplot, dataScale } = scene._scene;
  const ranges = [scene.xaxis.range, scene.yaxis.range, scene.zaxis.range];
  if (!point.every((value, i) => ranges[i][0] <= value && value <= ranges[i][1])) return null;
  const { model, view, projection } = glplot.cameraParams;
  let place = [...point.map((value, i) => value * dataScale[i]), 1];
  for (const matrix of [model, view, projection]) {
    const before = place;
    place = before.map((_, row) => before.reduce((sum, v, i) => sum + v * matrix[4 * i + row], 0));
  }
  const [x, y, , depth] = place;
  return depth > 0 ? [((1 + x / depth) * width) / 2, ((1 - y / depth) * height) / 2] : null;
}

/**
 * Move those dots of a trace that are now elsewhere. The renderer would style them all again.
 * @param {any} plot @param {number} index @param {Numbers[]} columns As many points as it has.
 */
export function moveDots(plot, index, [x, y]) {
  const { xaxis, yaxis } = plot._fullLayout;
  for (const dot of plot.querySelectorAll(`${traceSelector(plot, [index])} .point`)) {
    const point = dot.__data__;
    if (point.x === x[point.i] && point.y === y[point.i]) continue;
    [point.x, point.y] = [x[point.i], y[point.i]];
    dot.setAttribute("transform", `translate(${xaxis.c2p(point.x)},${yaxis.c2p(point.y)})`);
  }
}

/**
 * Give some traces of a flat figure new points, and redraw only those.
 *
 * `Plotly.animate` checks and recomputes the whole figure before it calls the scatter renderer,
 * which is too slow for three figures a frame. This gives the points to that renderer directly.
 * A browser test checks that the result equals a full redraw.
 *
 * @param {any} plot @param {{index: number, columns: Numbers[]}[]} traces Each with its x and y.
 */
export function movePoints(plot, traces) {
  const changed = traces.map(({ index, columns: [x, y] }) => {
    // Plotly keeps an object for each point. The first also carries the trace's own state.
    const points = plot.calcdata[index];
    const { trace, t } = points[0];
    points.length = 0;
    for (let i = 0; i < y.length; i++) {
      points.push(Number.isNaN(x[i] + y[i]) ? { i } : { x: x[i], y: y[i], i });
    }
    points[0] = { ...points[0], trace, t };
    return points;
  });
  const subplot = plot._fullLayout._plots.xy;
  const layer = subplot.plot.select(".scatterlayer");
  // Given a transition, even one of no length, the renderer leaves the other traces in place.
  changed[0]?.[0].trace._module.plot(plot, subplot, changed, layer, { duration: 0 });
}

/** A 3D figure as it is drawn, as the URL of a PNG. @param {any} plot @returns {string} */
export function surfacePicture(plot) {
  return plot._fullLayout.scene._scene.toImage("png");
}

/** @param {any} plot @param {number[]} indexes @returns {string} Selects those traces' elements. */
const traceSelector = (plot, indexes) =>
  indexes.map((index) => `.trace${plot.calcdata[index][0].trace.uid}`).join() || ":not(*)";

/** Copies of all that a flat figure has drawn, but for some traces. @param {any} plot @param {number[]} indexes */
export function drawnWithout(plot, indexes) {
  const layers = [...plot.querySelectorAll(".main-svg")].map((layer) => layer.cloneNode(true));
  for (const layer of layers)
    for (const trace of layer.querySelectorAll(traceSelector(plot, indexes))) trace.remove();
  return layers;
}

/** Copies of only those traces, in their place and cut off at the axes. @param {any} plot @param {number[]} indexes */
export function drawnOnly(plot, indexes) {
  const area = plot._fullLayout._plots.xy.plot.node().cloneNode(false);
  for (const trace of plot.querySelectorAll(traceSelector(plot, indexes)))
    area.append(trace.cloneNode(true));
  return [plot._fullLayout._defs.node().cloneNode(true), area];
}
