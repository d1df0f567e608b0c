// Where the frames are learning rates, the one that the player rests on becomes the setting.

import { titleAt } from "./scene.js";

/** @typedef {import("./scene.js").RateSlider} RateSlider */

const REST = 150; // ms without a move; quick presses of a key are one change
const PATIENCE = 1000; // ms for which answers to earlier picks do not move the slider

export class RatePicker {
  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    /** @type {string | null} A rate that is on the screen, and that Python has yet to confirm. */
    this.picked = null;
    this.frame = this.timer = 0;
    this.held = this.unsent = this.overruled = false;
    addEventListener("pointerdown", () => (this.held = true), true);
    // A menu that opens under the pointer swallows its release, so a key lets go too.
    for (const name of ["pointerup", "pointercancel", "keydown"])
      addEventListener(name, () => this.letGo(), true);
  }

  /** The frame at which a new scene opens. @param {RateSlider} slider */
  opening({ values, frame }) {
    const ahead = this.picked === null ? -1 : values.indexOf(this.picked);
    this.overruled = ahead >= 0 && ahead !== frame;
    if (!this.overruled && !this.unsent) this.picked = null;
    this.frame = this.overruled ? ahead : frame;
    return this.frame;
  }

  /** The frame that is so many stops away. @param {RateSlider} slider @param {number} by */
  stop({ stops }, by) {
    const beyond = stops.filter((frame) => (frame - this.frame) * by > 0);
    return beyond.at(by > 0 ? 0 : -1) ?? this.frame;
  }

  /** Keep up with the player's frame. @param {RateSlider} slider */
  follow({ values }) {
    const { frame, panels, scene } = this.player;
    for (const [i, { title }] of scene.panels.entries())
      panels[i].title.textContent = titleAt(scene, title, frame);
    if (frame === this.frame) return;
    [this.frame, this.picked, this.unsent] = [frame, values[frame], true];
    this.after(REST, () => this.send());
  }

  letGo() {
    const was = this.held;
    this.held = false;
    if (was && this.unsent) this.after(0, () => this.send());
  }

  send() {
    if (this.held) return;
    const { scene, root, state } = this.player;
    if (state === "playing") return this.after(REST, () => this.send());
    this.unsent = false;
    if (scene.rate_slider && root.isConnected && this.picked)
      this.player.requests.add({ setting: scene.rate_slider.setting, text: this.picked });
    this.after(PATIENCE, () => this.giveWay());
  }

  /** Python has the last word: the visitor may have gone Back, or typed a rate, since. */
  giveWay() {
    const slider = this.player.scene.rate_slider;
    this.picked = null;
    if (slider && this.overruled) this.player.pauseAt(this.opening(slider));
  }

  /** @param {number} ms @param {() => void} act */
  after(ms, act) {
    clearTimeout(this.timer);
    this.timer = setTimeout(act, ms);
  }
}
