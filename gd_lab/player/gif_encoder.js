// Frames of pixels as the bytes of a looping GIF, version 89a. A frame holds only what has changed
// since the one before, so a still background is paid for once.

/** @typedef {Uint32Array} Pixels Opaque, row by row, with red in the lowest byte. */

const UNCHANGED = 255; // the palette's last entry is transparent
const [CLEAR, END, CODES] = [256, 257, 4096]; // LZW's two signals, and the size of its table

export class GifEncoder {
  /** @param {number} width @param {number} height @param {Pixels[]} samples To choose colours by. */
  constructor(width, height, samples) {
    this.width = width;
    this.height = height;
    this.palette = paletteOf(samples);
    /** @type {Map<number, number>} Each colour met so far, and its nearest in the palette. */
    this.nearest = new Map();
    /** @type {Pixels} */
    this.previous = new Uint32Array(width * height);
    /** @type {{from: number, image: Uint8Array<ArrayBuffer>}[]} */
    this.frames = [];
    this.bytes = 0;
  }

  /** @param {Pixels} pixels @param {number} seconds When the frame appears. */
  add(pixels, seconds) {
    const { width, height, previous } = this;
    const indexes = new Uint8Array(pixels.length).fill(UNCHANGED);
    let [top, bottom] = [height, 0];
    for (let i = 0; i < pixels.length; i++) {
      if (pixels[i] === previous[i]) continue;
      indexes[i] = this.indexOf(pixels[i]);
      bottom = Math.floor(i / width);
      top = Math.min(top, bottom);
    }
    if (top > bottom) return; // the frame before stays for longer
    const place = words(0, top, width, bottom + 1 - top);
    const data = blocks(compressed(indexes.subarray(top * width, (bottom + 1) * width)));
    const image = Uint8Array.from([0x2c, ...place, 0, 8].concat(data));
    this.frames.push({ from: Math.round(100 * seconds), image });
    this.previous = pixels;
    this.bytes += image.length;
  }

  /** @param {number} color */
  indexOf(color) {
    let index = this.nearest.get(color);
    if (index === undefined) {
      const gaps = this.palette.map((entry) => distance(color, entry));
      index = gaps.indexOf(Math.min(...gaps));
      this.nearest.set(color, index);
    }
    return index;
  }

  /** @param {number} seconds When it starts again. */
  file(seconds) {
    const colors = Array.from({ length: 256 }, (_, i) => channels(this.palette[i] ?? 0)).flat();
    const screen = Uint8Array.of(...words(this.width, this.height), 0xf7, 0, 0, ...colors);
    const forever = [Uint8Array.of(0x21, 0xff, 11), "NETSCAPE2.0", Uint8Array.of(3, 1, 0, 0, 0)];
    const frames = this.frames.flatMap(({ from, image }, i) => {
      const delay = (this.frames[i + 1]?.from ?? Math.round(100 * seconds)) - from;
      // The flags 5 say that the next frame is drawn over this one, and that one index is clear.
      return [Uint8Array.of(0x21, 0xf9, 4, 5, ...words(delay), UNCHANGED, 0), image];
    });
    const parts = ["GIF89a", screen, ...forever, ...frames, Uint8Array.of(0x3b)];
    return new Blob(parts, { type: "image/gif" });
  }
}

/** @param {number[]} numbers */
const words = (...numbers) => numbers.flatMap((number) => [number & 255, number >> 8]);

/** @param {number} color */
const channels = (color) => [color & 255, (color >> 8) & 255, (color >> 16) & 255];

/** Squared. @param {number} a @param {number} b */
const distance = (a, b) =>
  ((a & 255) - (b & 255)) ** 2 +
  (((a >> 8) & 255) - ((b >> 8) & 255)) ** 2 +
  (((a >> 16) & 255) - ((b >> 16) & 255)) ** 2;

/**
 * Again and again, take the colour that is worst served: its pixels times its distance from those
 * taken. Flat areas so keep their exact colour, and need no dithering.
 * @param {Pixels[]} samples
 */
function paletteOf(samples) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const pixels of samples)
    for (let from = 0, to = 1; from < pixels.length; to++) {
      if (pixels[to] === pixels[from]) continue;
      counts.set(pixels[from], (counts.get(pixels[from]) ?? 0) + to - from);
      from = to;
    }
  const [colors, weights] = [[...counts.keys()], [...counts.values()]];
  const errors = Float64Array.from(weights, (weight) => weight * distance(0, 0xffffff));
  const palette = [];
  while (palette.length < UNCHANGED) {
    let worst = 0;
    for (let i = 0; i < errors.length; i++) if (errors[i] > errors[worst]) worst = i;
    palette.push(colors[worst]);
    for (let i = 0; i < errors.length; i++)
      errors[i] = Math.min(errors[i], weights[i] * distance(colors[i], colors[worst]));
  }
  return palette;
}

/** LZW: each code stands for a known run of indexes, and teaches one that is an index longer. @param {Uint8Array} indexes */
function compressed(indexes) {
  /** @type {number[]} */
  const bytes = [];
  const longer = new Uint16Array(256 * CODES); // by an index, and the code of the run before it
  let [next, waiting, bits] = [END + 1, 0, 0];
  /** A code takes as many bits as the highest so far. @param {number} code */
  const write = (code) => {
    waiting |= code << bits;
    for (bits += 32 - Math.clz32(next - 1); bits >= 8; bits -= 8) {
      bytes.push(waiting & 255);
      waiting >>= 8;
    }
  };
  write(CLEAR);
  let run = indexes[0];
  for (let i = 1; i < indexes.length; i++) {
    const key = indexes[i] * CODES + run;
    if (longer[key]) {
      run = longer[key];
      continue;
    }
    write(run);
    run = indexes[i];
    if (next < CODES) longer[key] = next++;
    else {
      write(CLEAR);
      longer.fill(0);
      next = END + 1;
    }
  }
  write(run);
  next = Math.min(next + 1, CODES); // a reader learns a run from the last code too
  write(END);
  if (bits) bytes.push(waiting);
  return bytes;
}

/** In pieces of up to 255, each after its length, and then an empty one. @param {number[]} bytes */
function blocks(bytes) {
  const pieces = [];
  for (let from = 0; from < bytes.length; from += 255) {
    const piece = bytes.slice(from, from + 255);
    pieces.push(piece.length, ...piece);
  }
  return pieces.concat(0);
}
