// Plays a scene: one clock, and panels that follow it. All numbers come from Python.

import { Controls } from "./controls.js";
import { element } from "./dom.js";
import { explanationNodes } from "./explanation.js";
import { listen } from "./keys.js";
import { Panel } from "./panel.js";
import { RatePicker } from "./rate_picker.js";
import { decode, lastAtMost } from "./scene.js";

/** @typedef {import("./scene.js").Request} Request */

const ANSWER_WAIT = 1000; // ms; a request that changes nothing is never answered

export class Player {
  constructor() {
    /** @type {import("./scene.js").Scene} */
    this.scene = /** @type {any} */ (null);
    /** @type {((request: Request) => void) | null} */
    this.send = null;
    /** @type {"playing" | "paused" | "finished"} */
    this.state = "playing";
    /** @type {Panel[]} */
    this.panels = [];
    /** @type {Request | null} The newest request of a drag, waiting for the last one's answer. */
    this.waiting = null;
    /** @type {import("./scene.js").Explanation | null} The one on the screen. */
    this.explained = null;
    this.frame = this.seconds = this.pausedStep = 0;
    // Timers: for the next frame, for an answer from Python, and for asking it to work out a step.
    this.ticker = this.unanswered = this.explaining = 0;

    this.controls = new Controls(this);
    this.ratePicker = new RatePicker(this);
    this.explanation = element("div", {
      class: "gd-explanation",
      role: "group",
      "aria-label": "Explanation",
      tabindex: "0",
    });
    this.grid = element("div", { class: "gd-grid" });
    const attributes = {
      class: "gd-player",
      "data-testid": "player",
      role: "group",
      "aria-label": "Player",
    };
    this.root = element("div", attributes, this.grid, this.controls.root, listen(this));
    this.resizing = new ResizeObserver(() => this.scene && this.root.isConnected && this.draw());
    addEventListener("resize", () => this.scene && this.root.isConnected && this.draw());
  }

  /** Take a new scene. @param {string} json */
  load(json) {
    const [old, scene] = [this.scene, decode(json)];
    this.scene = scene;
    this.root.classList.toggle("gd-presented", scene.presented);
    if (old?.presented && !scene.presented && document.fullscreenElement) document.exitFullscreen();
    while (this.panels.length < scene.panels.length) this.addPanel();
    const cells = [
      ...this.panels.slice(0, scene.panels.length).map(({ root }) => root),
      ...(scene.explanation ? [this.explanation] : []),
    ];
    if (scene.kind !== old?.kind) this.grid.replaceChildren(...cells);
    this.root.dataset.kind = scene.kind;
    for (const [i, spec] of scene.panels.entries()) this.panels[i].set(spec);
    this.controls.set(scene);

    const last = scene.steps.length - 1;
    for (const figure of this.figures) figure.axesFrozen = scene.dragged;
    const fresh = scene.run !== old?.run;
    if (scene.topic !== old?.topic) {
      this.state = matchMedia("(prefers-reduced-motion: reduce)").matches ? "paused" : "playing";
      this.frame = this.pausedStep = 0;
    }
    if (scene.rate_slider)
      [this.state, this.frame] = ["paused", this.ratePicker.opening(scene.rate_slider)];
    else if (this.state === "paused") this.frame = lastAtMost(scene.steps, this.pausedStep);
    else if (scene.dragged)
      [this.state, this.frame] = ["finished", last]; // the whole path follows the pointer
    else if (fresh || old?.dragged) [this.state, this.frame] = ["playing", 0];
    this.frame = Math.min(this.frame, last);
    if (fresh || this.frame === 0) this.seconds = scene.times[this.frame];
    this.draw();
    this.root.dataset.steps = String(scene.steps[last]);
    this.root.dataset.run = scene.id;
    this.sendWaiting();
    this.run();
  }

  addPanel() {
    const panel = new Panel({
      ask: (request) => this.ask(request),
      pickRate: (frame) => this.pauseAt(frame),
    });
    this.panels.push(panel);
    this.resizing.observe(panel.host);
  }

  get presenting() {
    return Boolean(this.scene?.presented);
  }

  get figures() {
    return this.panels.slice(0, this.scene.panels.length).map(({ figure }) => figure);
  }

  /** Fit the window and the theme, and draw whatever has changed. */
  draw() {
    let above = this.root.getBoundingClientRect().top;
    for (let box = this.root.parentElement; box; box = box.parentElement) above += box.scrollTop;
    this.root.style.setProperty("--above", `${Math.ceil(above)}px`);
    const { color, fontFamily, fontSize } = getComputedStyle(this.grid);
    for (const figure of this.figures) {
      figure.style = { ink: color, family: fontFamily, size: parseFloat(fontSize) };
      figure.frame = this.frame;
      figure.draw();
    }
    this.show(true);
  }

  /** Put everything at the current frame. */
  show(all = false) {
    const { scene, frame } = this;
    const step = scene.steps[frame];
    const workedStep = this.state === "paused" ? scene.worked_steps?.by_step[step] : undefined;
    const explanation =
      workedStep ??
      scene.rate_slider?.explanations[scene.rate_slider.verdicts[frame]] ??
      scene.explanation;
    if (explanation && explanation !== this.explained)
      this.explanation.replaceChildren(...explanationNodes(explanation));
    this.explained = explanation;
    this.root.classList.toggle("gd-worked-step", workedStep?.frame !== undefined);
    for (const figure of this.figures) {
      figure.frame = frame;
      figure.marks = { tracks: scene.worked_steps?.marks ?? {}, frame: workedStep?.frame ?? -1 };
      figure.move(all);
    }
    this.controls.show(scene, frame, this.state === "playing");
    if (scene.rate_slider) this.ratePicker.follow(scene.rate_slider);
    this.root.dataset.step = String(step);
    this.root.dataset.state = this.state;

    // Only the first steps come worked out. Ask for a later one once the player rests on it.
    clearTimeout(this.explaining);
    if (this.state !== "paused" || !scene.worked_steps || workedStep) return;
    this.explaining = setTimeout(() => this.send?.({ explain: step }), 120);
  }

  /** Keep the clock going for as long as the run plays. */
  run() {
    cancelAnimationFrame(this.ticker);
    let before = 0;
    /** @param {number} now */
    const tick = (now) => {
      if (this.state !== "playing" || !this.root.isConnected) return;
      // After a stall or a hidden tab, go on from the same place.
      this.seconds +=
        (Math.min(now - (before || now), 100) / 1000) * Number(this.controls.speed.value);
      before = now;
      const frame = lastAtMost(this.scene.times, this.seconds);
      if (frame === this.scene.times.length - 1) this.state = "finished";
      if (frame !== this.frame || this.state === "finished") {
        this.frame = frame;
        this.show();
      }
      this.ticker = requestAnimationFrame(tick);
    };
    this.ticker = requestAnimationFrame(tick);
  }

  /** @param {number} frame */
  pauseAt(frame) {
    this.frame = Math.min(Math.max(frame, 0), this.scene.steps.length - 1);
    if (!this.scene.rate_slider) this.pausedStep = this.scene.steps[this.frame];
    this.state = "paused";
    this.show();
  }

  /** @param {number} by */
  step(by) {
    const slider = this.scene.rate_slider;
    this.pauseAt(slider ? this.ratePicker.stop(slider, by) : this.frame + by);
  }

  /** @param {number} frame */
  playFrom(frame) {
    [this.state, this.frame, this.seconds] = ["playing", frame, this.scene.times[frame]];
    this.show();
    this.run();
  }

  toggle() {
    if (this.state === "playing") this.pauseAt(this.frame);
    else this.playFrom(this.frame === this.scene.steps.length - 1 ? 0 : this.frame);
  }

  /** Back to the start. A paused run stays paused, ready to be stepped through. */
  restart() {
    if (this.state === "paused") this.pauseAt(0);
    else this.playFrom(0);
  }

  /** Ask Python for a change. A drag has one request under way, and only its newest waiting. @param {Request} request */
  ask(request) {
    this.waiting = request;
    if (!request.passing || !this.unanswered) this.sendWaiting();
  }

  /** Send the waiting request, if there is one, and stop waiting for the one before. */
  sendWaiting() {
    clearTimeout(this.unanswered);
    this.unanswered = 0;
    if (!this.waiting) return;
    this.send?.(this.waiting);
    this.waiting = null;
    this.unanswered = setTimeout(() => this.sendWaiting(), ANSWER_WAIT);
  }
}

/** @type {Player | undefined} A page has one player, which outlives the elements it is put in. */
let player;

/**
 * Play a scene inside `parent`. Without `send` there is no server, as in an exported file.
 * @param {Element} parent @param {string} json @param {((request: Request) => void) | null} send
 */
export function play(parent, json, send = null) {
  player ??= new Player();
  if (player.root.parentElement !== parent) parent.append(player.root);
  // The text above the player may grow or shrink after a scene has come.
  const page = parent.closest("[data-testid=stMainBlockContainer]");
  if (page) player.resizing.observe(page);
  player.send = send;
  player.load(json);
}
