// A slider with a box to type in. It tells the player of every move, and Streamlit of the last.

import { afterPicture } from "./after_picture.js";
import { element } from "./dom.js";

/**
 * What `ui/controls.py` sends.
 * @typedef {object} Shown
 * @property {string} setting
 * @property {string} label
 * @property {string | null} help
 * @property {string} text The box's, empty for auto.
 * @property {string} placeholder What auto chose.
 * @property {string[]} stops The slider's values. With none, there is only the box.
 * @property {number} index The stop of the present value.
 * @property {string} answered The id of the last entry that Python dealt with, or of its session.
 */

/** @type {WeakMap<Element, LiveControl>} */
const controls = new WeakMap();

/** @param {Element} parent @param {Shown} shown @param {Function} setState */
export function show(parent, shown, setState) {
  const root = parent.querySelector(".gd-live");
  if (!root) return; // it left the page while this file was loading
  const control = controls.get(root) ?? new LiveControl(root, shown);
  controls.set(root, control);
  control.setState = setState;
  control.receive(shown);
}

const newId = () => `gd-${Math.random().toString(36).slice(2)}`;

class LiveControl {
  /** @param {Element} root @param {Shown} shown */
  constructor(root, shown) {
    this.shown = shown;
    /** @type {Function} */
    this.setState = () => {};
    /** @type {Set<string>} Answers that an entry has overtaken. */
    this.outdated = new Set();
    this.held = false; // a pointer or a key is down on the slider
    /** @type {string[] | null} While the thumb is away, the stops that it set out on. */
    this.moving = null;
    this.typing = false; // the box holds text that has not been entered

    const id = newId();
    this.label = element("label", { for: id });
    this.tip = element("span", {});
    // A tap can focus it, but Tab passes it by: a screen reader has the inputs' description.
    const mark = { class: "gd-help", tabindex: "-1", "aria-hidden": "true" };
    this.help = element("span", mark, "?", this.tip);
    this.box = element("input", { id, type: "text", autocomplete: "off", spellcheck: "false" });
    this.slider = element("input", { type: "range", min: "0", step: "1" });
    root.append(this.label, this.help, this.box, this.slider);

    this.box.oninput = () => (this.typing = true);
    this.box.addEventListener("keydown", ({ key }) => key === "Enter" && this.enter());
    this.box.onblur = () => this.enter(); // the focusout that follows tells Streamlit at once
    this.slider.oninput = () => this.move();
    this.slider.addEventListener("keydown", () => (this.held = true));
    this.slider.onkeyup = this.slider.onblur = () => this.release();
    this.slider.onpointerdown = () => this.grab();
  }

  /** A rerun that began before the last entry must not take the thumb back. @param {Shown} shown */
  receive(shown) {
    if (this.outdated.has(shown.answered)) return;
    this.outdated.clear();
    this.shown = shown;
    if (!this.moving) this.draw();
  }

  draw() {
    const { setting, label, help, text, placeholder, stops, index } = this.shown;
    const { box, slider } = this;
    this.label.textContent = slider.ariaLabel = label;
    this.help.hidden = !help;
    this.tip.textContent = help;
    for (const input of [box, slider]) input.setAttribute("aria-description", help ?? "");
    box.placeholder = placeholder;
    if (!this.typing && box.value !== text) box.value = text;
    slider.dataset.setting = setting;
    slider.hidden = !stops.length;
    slider.max = String(stops.length - 1);
    slider.valueAsNumber = index;
    this.drawThumb(text || placeholder);
  }

  /** @param {string} text */
  drawThumb(text) {
    const { slider } = this;
    slider.ariaValueText = text;
    slider.style.setProperty("--filled", String(slider.valueAsNumber / Number(slider.max) || 0));
  }

  grab() {
    this.held = true;
    const over = new AbortController();
    /** A finger that turns out to scroll the page is cancelled. @param {Event} event */
    const letGo = ({ type }) => {
      over.abort();
      this.release(type === "pointercancel");
    };
    for (const type of ["pointerup", "pointercancel"])
      addEventListener(type, letGo, { capture: true, signal: over.signal });
  }

  move() {
    this.moving ??= this.shown.stops;
    const text = this.moving[this.slider.valueAsNumber];
    [this.box.value, this.typing] = [text, false];
    this.drawThumb(text);
    if (this.held) this.tell("move", text);
    else this.release(); // a screen reader moves it with no key or pointer
  }

  release(cancelled = false) {
    const stops = this.moving;
    [this.held, this.moving] = [false, null];
    if (!stops) return;
    const index = this.slider.valueAsNumber;
    if (cancelled || stops[index] === this.shown.stops[this.shown.index]) {
      this.tell("cancel", this.shown.text);
      this.draw();
    } else this.commit({ text: stops[index], stops, index });
  }

  enter() {
    const text = this.box.value;
    if (this.typing && text !== this.shown.text) this.commit({ text });
    this.typing = false;
  }

  /** @param {Partial<Shown> & {text: string}} change */
  commit(change) {
    this.outdated.add(this.shown.answered);
    this.shown = { ...this.shown, ...change, answered: newId() };
    this.tell("commit", change.text);
    // State, unlike a trigger, is still there if Streamlit skips this message for a newer one.
    const entry = { id: this.shown.answered, text: change.text };
    afterPicture(() => this.setState("entry", entry));
  }

  /** @param {"move" | "commit" | "cancel"} phase @param {string} text */
  tell(phase, text) {
    const detail = { setting: this.shown.setting, text, phase };
    dispatchEvent(new CustomEvent("gd-setting", { detail }));
  }
}
