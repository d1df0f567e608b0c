// A figure as a file: the size of a slide, dark on white, with its title and its key.

import { wrapped } from "./figure.js";
import { camera } from "./plotly_internals.js";
import { NOTHING } from "./scene.js";

export const [WIDTH, HEIGHT] = [1280, 720];
export const STYLE = { ink: "#1a1a1a", family: "Helvetica, Arial, sans-serif", size: 22 };
const TITLE_LETTERS = 85; // that fit on a line
const KEY_LINES = /\S.{0,25}(,|$)|\S.{0,25}(?=\s)|\S+/g; // short, and ending at a comma if they can
const NEARER = 0.85; // a slide is wider than a panel, so a surface has room to be seen from closer

/** @param {import("./figure.js").Figure} figure @param {string} title @param {"png" | "svg"} format */
export function savePicture(figure, title, format) {
  const { legend } = figure.spec;
  const { data, layout } = figure.figure(WIDTH, HEIGHT, STYLE);
  const text = wrapped(title, TITLE_LETTERS);
  const top = text === title ? 85 : 120;
  Object.assign(layout, {
    paper_bgcolor: "#fff",
    title: { text, font: { size: 28 }, x: 0.02, y: 1 - 42 / HEIGHT },
    // Beside the plot, where Plotly makes room for it however many entries it has.
    showlegend: true,
    legend: { x: 1.02, y: 1, itemwidth: 50, font: { size: 20 } },
    margin: layout.scene ? { l: 0, r: 0, t: top, b: 0 } : { l: 140, t: top, r: 40, b: 90 },
  });
  if (layout.scene) fitSurface(layout.scene, camera(figure.plot));
  const traces = [...data.filter((trace) => trace.y !== NOTHING[1]), ...legend].map((trace) => ({
    ...trace,
    name: trace.name?.match(KEY_LINES)?.join("<br>"),
  }));
  const scale = format === "png" ? 2 : 1;
  return window.Plotly.downloadImage(
    { data: traces, layout },
    { format, width: WIDTH, height: HEIGHT, scale, filename: fileName(figure.plot, title) },
  );
}

/** Keep the visitor's angle. Plotly does not move 3D labels apart, so they must be small. @param {any} scene @param {any} seen */
function fitSurface(scene, seen) {
  const { x, y, z } = seen.eye;
  scene.camera = { ...seen, eye: { x: x * NEARER, y: y * NEARER, z: z * NEARER } };
  for (const axis of [scene.xaxis, scene.yaxis, scene.zaxis]) {
    axis.tickfont = { size: 14 };
    axis.title.font = { size: 18 };
  }
  scene.zaxis.title.text = ""; // it would lie across its numbers, and the title names the height
}

/** Like "descend-the-cost-how-wrong-each-guess-is-step-40". @param {any} plot @param {string} title */
function fileName(plot, title) {
  const { kind, step } = plot.closest(".gd-player").dataset;
  const when = kind === "rates" ? "" : `step ${step}`; // those frames are rates, named in the title
  const words = `${kind} ${title} ${when}`
    .toLowerCase()
    .replaceAll("η", "eta")
    .replaceAll("θ", "theta");
  return words.match(/[a-z0-9]+(\.\d+)?/g)?.join("-");
}
