// The changes that the player has sent to Streamlit, until a scene says that they have been made.

/** @typedef {import("./scene.js").Edit & {serial: number}} Numbered */

export class Requests {
  constructor() {
    /** @type {((requests: Numbered[]) => void) | null} Null until there is a Streamlit to tell. */
    this.send = null;
    /** @type {Numbered[]} */
    this.unanswered = [];
    this.serial = this.sent = 0;
  }

  /** @param {import("./scene.js").Edit} edit */
  add(edit) {
    this.unanswered = [...this.unanswered, { ...edit, serial: ++this.serial }];
    this.flush();
  }

  /** Python has made every change up to this one. @param {number} serial */
  answered(serial) {
    this.serial = Math.max(this.serial, serial);
    this.unanswered = this.unanswered.filter((request) => request.serial > serial);
    this.flush();
  }

  /** Streamlit may skip a message for a newer one, so each holds all that is unanswered. */
  flush() {
    if (!this.send || !this.unanswered.length || this.sent === this.serial) return;
    this.sent = this.serial;
    this.send(this.unanswered);
  }
}
