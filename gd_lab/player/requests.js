// What the player has asked of Python, until a scene says that it has been carried out.

/** @typedef {import("./scene.js").Request & {serial: number}} Numbered */

const ANSWER_WAIT = 1000; // ms that a drag waits for an answer before it asks again

export class Requests {
  constructor() {
    /** @type {((requests: Numbered[]) => void) | null} Null where there is no server. */
    this.send = null;
    /** @type {Numbered[]} */
    this.unanswered = [];
    this.serial = this.sent = this.timer = 0;
  }

  /** A drag has one request under way, and only its newest waiting. @param {import("./scene.js").Request} request */
  add(request) {
    if (!this.send) return;
    const kept = this.unanswered.filter(({ passing, look }) => !passing && look === undefined);
    this.unanswered = [...kept, { ...request, serial: ++this.serial }];
    if (!request.passing || !this.timer) this.flush();
  }

  /** Python has carried out every request up to this one. @param {number} serial */
  answered(serial) {
    this.serial = Math.max(this.serial, serial);
    this.unanswered = this.unanswered.filter((request) => request.serial > serial);
    this.flush();
  }

  /** Streamlit may skip a message for a newer one, so each holds all that is unanswered. */
  flush() {
    clearTimeout(this.timer);
    this.timer = 0;
    if (!this.unanswered.length || this.sent === this.serial) return;
    this.sent = this.serial;
    this.send?.(this.unanswered);
    this.timer = setTimeout(() => this.flush(), ANSWER_WAIT);
  }
}
