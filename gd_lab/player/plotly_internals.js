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
