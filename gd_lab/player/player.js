// Plays a scene: one clock, and panels that follow it. All numbers come from Python.

import { Controls, formatted } from "./controls.js";
import { element } from "./dom.js";
import { explanationNodes } from "./explanation.js";
import { listen } from "./keys.js";
import { Live } from "./live.js";
import { Panel } from "./panel.js";
import { RatePicker } from "./rate_picker.js";
import { Requests } from "./requests.js";
import { decode, hasGap, lastAtMost, sentenceAt, ticksOf, verdictAt } from "./scene.js";

const REST = 120; // ms on a frame before the player asks for the steps around it
const AHEAD = 8; // steps from a gap at which it asks, so that a held key seldom has to wait

export class Player {
  constructor() {
    /** @type {import("./scene.js").Scene} */
    this.scene = /** @type {any} */ (null);
    this.requests = new Requests();
    this.live = new Live((scene) => this.load(scene));
    /** @type {"playing" | "paused" | "finished"} */
    this.state = "playing";
    /** @type {Panel[]} */
    this.panels = [];
    /** @type {import("./scene.js").Explanation | null} The one on the screen. */
    this.explained = null;
    this.frame = this.seconds = 0;
    this.pausedTick = 0; // on the scene's clock; a new run may have no frame there yet
    this.owed = 0; // steps that were asked for and wait for their frames; negative for back
    this.ticker = this.resting = 0; // timers: for the next frame, and for asking for a closer look

    this.controls = new Controls(this);
    this.ratePicker = new RatePicker(this);
    this.explanation = element("div", {
      class: "gd-explanation",
      role: "group",
      "aria-label": "Explanation",
      tabindex: "0",
    });
    /** @type {[Text, number][]} Where the explanation shows which of the scene's numbers. */
    this.gaps = [];
    this.narration = element("div", { class: "gd-narration" });
    this.grid = element("div", { class: "gd-grid" });
    const attributes = {
      class: "gd-player",
      "data-testid": "player",
      role: "group",
      "aria-label": "Player",
    };
    this.root = element(
      "div",
      attributes,
      this.narration,
      this.grid,
      this.controls.root,
      listen(this),
    );
    this.controls.placeChoices();
    this.resizing = new ResizeObserver(() => this.scene && this.root.isConnected && this.draw());
    addEventListener("resize", () => this.scene && this.root.isConnected && this.draw());
    // A live control tells Streamlit of its change itself.
    addEventListener("gd-setting", (event) => {
      const { setting, text, phase } = /** @type {CustomEvent} */ (event).detail;
      const act = /** @type {import("./scene.js").Phase} */ (phase);
      if (this.root.isConnected) this.live[act]({ setting, text, bySlider: true });
    });
  }

  /** Take a new scene. @param {import("./scene.js").Scene} scene */
  load(scene) {
    const old = this.scene;
    this.scene = scene;
    this.root.classList.toggle("gd-presented", this.presenting);
    document.documentElement.classList.toggle("gd-dragging", Boolean(scene.dragged));
    if (old?.presented && !scene.presented && document.fullscreenElement) document.exitFullscreen();
    while (this.panels.length < scene.panels.length) this.addPanel();
    const cells = [
      ...this.panels.slice(0, scene.panels.length).map(({ root }) => root),
      ...(scene.explanation ? [this.explanation] : []),
    ];
    if (scene.kind !== old?.kind || scene.panels.length !== old.panels.length)
      this.grid.replaceChildren(...cells);
    if (scene.kind !== old?.kind) this.root.dataset.kind = scene.kind;
    const boardLines = scene.worked_steps?.by_step[1]?.lines?.length ?? 0;
    if (!scene.dragged) this.root.style.setProperty("--board-lines", String(boardLines));
    for (const [i, spec] of scene.panels.entries())
      this.panels[i].set(this.panels[i].axes.applied(spec, Boolean(scene.dragged)));
    this.controls.set(scene);
    this.narration.hidden = !scene.narration;

    const last = scene.steps.length - 1;
    for (const figure of this.figures) figure.axesFrozen = Boolean(scene.dragged);
    const fresh = scene.run !== old?.run;
    if (fresh) this.owed = 0;
    if (fresh && old && !old.dragged?.bySlider && this.state === "paused") {
      if (this.frame > 0 && this.frame === old.steps.length - 1) this.state = "finished";
      // Another race may have another clock, so keep to the step.
      else if (scene.ticks)
        this.pausedTick = scene.ticks[lastAtMost(scene.steps, old.steps[this.frame])];
    }
    if (!old || scene.topic !== old.topic) {
      this.state = matchMedia("(prefers-reduced-motion: reduce)").matches ? "paused" : "playing";
      this.frame = this.pausedTick = 0;
    }
    if (scene.rate_slider)
      [this.state, this.frame] = ["paused", this.ratePicker.opening(scene.rate_slider)];
    else if (this.state === "paused" && scene.dragged?.bySlider) this.frame = last;
    else if (this.state === "paused") this.frame = lastAtMost(ticksOf(scene), this.pausedTick);
    else if (scene.dragged)
      [this.state, this.frame] = ["finished", last]; // the whole path follows the pointer
    else if (fresh || old?.dragged) [this.state, this.frame] = ["playing", 0];
    else this.frame = this.state === "finished" ? last : lastAtMost(scene.times, this.seconds);
    this.frame = Math.min(this.frame, last);
    if (fresh || this.frame === 0) this.seconds = scene.times[this.frame];
    this.draw();
    this.root.dataset.steps = String(scene.steps[last]);
    const marks = [scene.dragged && "dragged", scene.presented && "presented", scene.topic];
    this.root.dataset.run = [scene.id, ...marks].filter(Boolean).join("-").replace(/\W+/g, "-");
    if (this.owed) this.step(0);
    this.run();
  }

  addPanel() {
    const panel = new Panel({
      change: (edit, phase) => this.change(edit, phase),
      cancel: () => this.live.cancel(),
      unanswered: () => this.requests.unanswered,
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
    if (!this.scene.dragged) this.measure(); // it makes the browser lay out the page
    for (const figure of this.figures) {
      figure.frame = this.frame;
      figure.draw();
    }
    this.show(true);
  }

  measure() {
    let above = this.root.getBoundingClientRect().top;
    for (let box = this.root.parentElement; box; box = box.parentElement) above += box.scrollTop;
    this.root.style.setProperty("--above", `${Math.ceil(above)}px`);
    const sentence = this.grid.getBoundingClientRect().top - this.root.getBoundingClientRect().top;
    const around = Math.ceil(sentence + this.controls.root.offsetHeight);
    this.root.style.setProperty("--around-panels", `${around}px`);
    const { color, fontFamily, fontSize } = getComputedStyle(this.grid);
    for (const figure of this.figures)
      figure.style = { ink: color, family: fontFamily, size: parseFloat(fontSize) };
  }

  /** Put everything at the current frame. */
  show(all = false) {
    const { scene, frame } = this;
    const step = scene.steps[frame];
    const workedStep = this.state === "paused" ? scene.worked_steps?.by_step[step] : undefined;
    const explanation = workedStep ?? verdictAt(scene, frame) ?? scene.explanation;
    if (
      explanation &&
      explanation !== this.explained &&
      JSON.stringify(explanation) !== JSON.stringify(this.explained)
    ) {
      this.gaps = [];
      this.explanation.replaceChildren(...explanationNodes(explanation, this.gaps));
    }
    for (const [gap, i] of explanation ? this.gaps : [])
      gap.data = formatted(scene.numbers[i].values[frame], scene.numbers[i].digits);
    const sentence = sentenceAt(scene, frame) ?? "";
    if (sentence !== this.narration.textContent) this.narration.textContent = sentence;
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

    clearTimeout(this.resting);
    if (this.state !== "paused" || scene.rate_slider) return;
    const between = ticksOf(scene)[frame] !== this.pausedTick && frame < scene.steps.length - 1;
    const unworked = scene.worked_steps && !workedStep;
    if (between || unworked || hasGap(scene, frame, -1) || hasGap(scene, frame, 1))
      this.resting = setTimeout(() => this.lookCloser(), REST);
  }

  /** Whether Python may yet send the steps around this one. A long run comes with only some. */
  get canLookCloser() {
    return this.live.available && this.scene.asked !== this.pausedTick;
  }

  lookCloser() {
    if (this.canLookCloser) this.live.look(this.pausedTick);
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
    if (!this.scene.rate_slider) this.pausedTick = ticksOf(this.scene)[this.frame];
    this.owed = 0;
    this.state = "paused";
    this.show();
  }

  /** Move by real steps. Those that the scene lacks are taken once they have come. @param {number} by */
  step(by) {
    const slider = this.scene.rate_slider;
    if (slider) return this.pauseAt(this.ratePicker.stop(slider, by));
    let owed = this.owed + by;
    const side = Math.sign(owed);
    const ticks = ticksOf(this.scene);
    const between = this.state === "paused" && ticks[this.frame] < this.pausedTick;
    if (between && this.frame < ticks.length - 1 && this.canLookCloser) {
      this.owed = owed;
      return this.lookCloser();
    }
    const mustWait = (/** @type {number} */ frame) =>
      this.live.available && hasGap(this.scene, frame, side) && this.scene.asked !== ticks[frame];
    let frame = this.frame;
    for (; owed && !mustWait(frame); owed -= side) frame += side;
    this.pauseAt(frame);
    this.owed = owed;
    const ahead = Array.from({ length: AHEAD }, (_, i) => this.frame + i * side);
    const { worked_steps, steps } = this.scene;
    const unworked = (/** @type {number} */ frame) =>
      worked_steps && frame in steps && !worked_steps.by_step[steps[frame]];
    if (side && (ahead.some(mustWait) || ahead.some(unworked))) this.lookCloser();
  }

  /** @param {number} frame */
  playFrom(frame) {
    this.owed = 0;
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

  /** A change made in the player. @param {import("./scene.js").Edit} edit @param {import("./scene.js").Phase} phase */
  change(edit, phase) {
    if (edit.setting === "start")
      for (const { axes, figure } of this.panels) axes.hold(figure.spec);
    this.live[phase](edit);
    if (phase === "commit") this.requests.add(edit);
  }
}

/** @type {Player | undefined} A page has one player, which outlives the elements it is put in. */
export let player;

/**
 * Play a scene inside `parent`. Without `send` there is no server, as in an exported file.
 * @param {Element} parent @param {string} json @param {Requests["send"]} send
 */
export function play(parent, json, send = null) {
  player ??= new Player();
  if (player.root.parentElement !== parent) parent.append(player.root);
  document.querySelector(".gd-early")?.remove();
  // The text above the player may grow or shrink after a scene has come.
  const page = parent.closest("[data-testid=stMainBlockContainer]");
  if (page) player.resizing.observe(page);
  player.requests.send = send;
  const scene = decode(json);
  // Python can only add to the history, and this entry is already there.
  if (scene.address && !location.search) history.replaceState({}, "", `?${scene.address}`);
  player.requests.answered(scene.answered ?? 0);
  player.live.fromRerun(scene);
}

/**
 * Play a scene from the route, until `play` takes it over.
 * @param {Element} stage @param {string} json @param {{view: string, query: string}} source
 */
export function playEarly(stage, json, source) {
  player = new Player();
  stage.append(player.root);
  const scene = decode(json);
  player.live.fromRerun({ ...scene, source, topic: source.view, key: scene.trail?.[0] });
}
