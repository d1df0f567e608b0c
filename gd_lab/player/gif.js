// What the player is playing, as a looping GIF. It is made here, so it costs the server nothing.

import { GifEncoder } from "./gif_encoder.js";
import { HEIGHT, WIDTH } from "./picture.js";
import { player } from "./player.js";
import { lastAtMost } from "./scene.js";
import { Slide } from "./slide.js";

// Seconds of the GIF.
const SHORTEST_FRAME = 0.05;
const [OPENING, ENDING] = [0.5, 2]; // for which the first and the last frame are held
const MOST_FRAMES = 150;
// Frames are left out to keep within these. The limits are 10 s and 5 MB, with the last frame.
const [MOST_MS, MOST_BYTES] = [7500, 4_000_000];
const HEAD_START = 5; // frames' worth of both, so that the first steps are all kept

const STILL = "Nothing moves here, so there is no GIF to make. A panel's ⋯ menu saves its picture.";

/**
 * @param {(share: number) => boolean} goOn Hears of the progress, and cancels by answering false.
 * @returns {Promise<Blob | string>} The GIF, or why there is none. That is empty after a cancel.
 */
export async function recordGif(goOn) {
  if (!player?.root.isConnected) return "Nothing is playing, so there is no GIF to make.";
  if (player.scene.steps.length < 2) return STILL;
  const began = performance.now();
  const slide = new Slide(player.scene, player.figures);
  cancelAnimationFrame(player.ticker); // playing on behind the dialog would take half the time
  try {
    const moments = momentsOf(player.scene.times, Number(player.controls.speed.value));
    return (await encoded(slide, moments, began + MOST_MS, goOn)) ?? "";
  } finally {
    slide.remove();
    player.run();
  }
}

/** The frames to show and when, at the player's pace. @param {import("./scene.js").Numbers} times @param {number} speed */
function momentsOf(times, speed) {
  const length = times[times.length - 1] / speed;
  const apart = Math.max(SHORTEST_FRAME, length / MOST_FRAMES);
  const count = Math.max(1, Math.ceil(length / apart));
  const moments = Array.from({ length: count }, (_, i) => ({
    frame: i + 1 < count ? lastAtMost(times, (i + 1) * apart * speed) : times.length - 1,
    seconds: OPENING + i * apart,
  }));
  moments.unshift({ frame: 0, seconds: 0 });
  return moments.filter(({ frame }, i) => frame !== moments[i - 1]?.frame);
}

/**
 * @param {Slide} slide @param {{frame: number, seconds: number}[]} moments
 * @param {number} deadline @param {(share: number) => boolean} goOn
 */
async function encoded(slide, moments, deadline, goOn) {
  const last = moments.length - 1;
  /** @type {Map<number, Uint32Array>} These frames choose the colours. */
  const samples = new Map();
  for (const i of new Set([last, last >> 1, 0])) {
    samples.set(i, await slide.pixels(moments[i].frame));
    if (!goOn(0)) return null;
  }
  const gif = new GifEncoder(WIDTH, HEIGHT, [...samples.values()]);
  /** @param {number} i */
  const add = async (i) =>
    gif.add(samples.get(i) ?? (await slide.pixels(moments[i].frame)), moments[i].seconds);
  await add(0);
  // What is left after the first frame, which is the one whole picture, is shared out evenly.
  const [began, opening] = [performance.now(), gif.bytes];
  for (let i = 1; i <= last; i++) {
    const time = (performance.now() - began) / Math.max(deadline - began, MOST_MS / 4);
    const spent = Math.max(time, (gif.bytes - opening) / (MOST_BYTES - opening));
    if (spent > (i + HEAD_START) / (last + HEAD_START) && !samples.has(i)) continue;
    await add(i);
    await new Promise((resolve) => setTimeout(resolve)); // lets the bar move, and a click through
    if (!goOn(i / last)) return null;
  }
  return gif.file(moments[last].seconds + ENDING);
}
