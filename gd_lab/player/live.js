// Scenes come two ways: at once from the scene route, and later from a rerun. This asks the route,
// and decides which scene is the newest. `gd_lab/server/scene_route.py` has the format.

import { pictureIsDone } from "./after_picture.js";
import { decode } from "./scene.js";

/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {import("./scene.js").Edit} Edit */
/** @typedef {{edits: Edit[], drag: Edit | null, look: number | null, stop: AbortController}} Ask */

const MAX_EDITS = 63; // the route takes one more, for a drag
const BACK_OFF = 200; // ms before a drag asks again, after a refusal
const TIMEOUT = 5000; // ms for a quick answer, and for a rerun to confirm a change

export class Live {
  /** @param {(scene: Scene) => void} show */
  constructor(show) {
    this.show = show;
    /** @type {Scene | null} The last rerun's scene. */
    this.page = null;
    /** @type {Scene | null} The newest scene that is not part of a drag. */
    this.settled = null;
    /** @type {Scene | null} A rerun's scene that only the route's next answer can place. */
    this.unplaced = null;
    /** @type {Edit[]} Committed, and not yet in a rerun's scene. */
    this.edits = [];
    /** @type {string[]} The settings' key before those edits and after each, as far as is known. */
    this.trail = [];
    /** @type {Edit | null} Where a drag is now. */
    this.drag = null;
    /** @type {Ask | null} The one request under way. */
    this.asking = null;
    this.behind = false; // something has changed since that was sent
    this.timer = 0;
    addEventListener("popstate", () => this.edits.length && this.giveWay());
  }

  get available() {
    return Boolean(this.page?.source);
  }

  /** @param {Scene} scene */
  fromRerun(scene) {
    const { page } = this;
    const sameView = scene.topic === page?.topic && scene.source?.view === page?.source?.view;
    if (!sameView) this.drag = null;
    if (!sameView || !this.edits.length) return this.adopt(scene);
    const made = this.trail.lastIndexOf(scene.key ?? "");
    this.unplaced = made < 0 && this.trail.length <= this.edits.length ? scene : null;
    if (this.unplaced) return;
    // Settings that are not on the trail come from another control, and are newer than all of it.
    if (made < 0 || made === this.edits.length) return this.adopt(scene);
    this.page = scene;
    [this.edits, this.trail] = [this.edits.slice(made), this.trail.slice(made)];
  }

  /** Let a rerun's scene stand, in place of all that was committed before. @param {Scene} scene */
  adopt(scene) {
    const isNew = scene.id !== this.settled?.id || scene.key !== this.trail.at(-1);
    clearTimeout(this.timer);
    [this.page, this.unplaced, this.edits, this.trail] = [scene, null, [], [scene.key ?? ""]];
    if (this.drag) {
      this.settled = scene;
      if (isNew) this.ask();
      return;
    }
    if (isNew || this.asking?.look === null) this.abandon();
    // The same scene again must not take away a closer look at it.
    const { presented, topic } = scene;
    this.settle(isNew || !this.settled ? scene : { ...this.settled, presented, topic });
  }

  awaitRerun() {
    const busy = () => document.querySelector("[data-test-script-state=running]");
    this.timer = setTimeout(() => (busy() ? this.awaitRerun() : this.giveWay()), TIMEOUT);
  }

  /** Python has the last word, on a change that it never confirmed too. */
  giveWay() {
    const scene = this.unplaced ?? this.page;
    if (scene) this.adopt(scene);
  }

  /** @param {Edit} edit */
  move(edit) {
    if (!this.available) return;
    if (edit.setting === this.drag?.setting && edit.text === this.drag.text) return;
    this.drag = edit;
    this.ask();
  }

  /** @param {Edit} edit */
  commit(edit) {
    if (!this.available) return;
    this.drag = null;
    this.edits = [...this.edits, edit];
    clearTimeout(this.timer);
    this.awaitRerun();
    if (this.edits.length <= MAX_EDITS) this.ask();
  }

  cancel() {
    if (!this.drag) return;
    this.drag = null;
    if (this.edits.length) return this.ask();
    this.abandon();
    if (this.settled) this.settle(this.settled);
  }

  /** Ask for every step around a tick. In a drag the run is about to change. @param {number} tick */
  look(tick) {
    if (!this.asking && !this.drag) this.fetch(tick);
  }

  /** Ask for the scene as things are now, once the request under way has been answered. */
  ask() {
    if (this.asking?.look != null) this.abandon(); // it may take minutes
    if (this.asking) this.behind = true;
    else this.fetch(null);
  }

  abandon() {
    this.asking?.stop.abort();
    [this.asking, this.behind] = [null, false];
  }

  /** @param {number | null} look */
  async fetch(look) {
    const { edits, drag, page } = this;
    const ask = { edits, drag, look, stop: new AbortController() };
    [this.asking, this.behind] = [ask, false];
    const set = [...edits, ...(drag ? [drag] : [])].map(({ setting, text }) => [setting, text]);
    const limit = look === null ? setTimeout(() => ask.stop.abort(), TIMEOUT) : 0;
    const json = await post(
      { ...page?.source, set, passing: Boolean(drag), look },
      ask.stop.signal,
    );
    clearTimeout(limit);
    if (!json && drag && this.drag) await new Promise((done) => setTimeout(done, BACK_OFF));
    if (this.asking !== ask) return;
    this.asking = null;
    if (this.behind) this.fetch(null); // first, so that the server works while this one is drawn
    if (json) this.answered(ask, decode(json));
    else this.failed(ask);
    if (!this.asking) pictureIsDone();
  }

  /** @param {Ask} ask @param {Scene} scene */
  answered({ edits, drag, look }, scene) {
    const { trail = [] } = scene;
    // Reruns may have confirmed the first of those edits meanwhile.
    const from = this.edits.length ? edits.indexOf(this.edits[0]) : -1;
    if (from >= 0) this.trail = trail.slice(from, edits.length + 1);
    const { presented, topic } = /** @type {Scene} */ (this.page);
    const labelled = { ...scene, presented, topic, asked: look };
    if (drag && this.drag) {
      this.show({ ...labelled, dragged: drag });
    } else if (!drag && !this.drag) {
      const id = look !== null && this.settled ? this.settled.id : scene.id;
      this.settle({ ...labelled, id });
    }
    if (this.unplaced) this.fromRerun(this.unplaced);
  }

  /** The rerun will bring the scene, or say what is wrong. @param {Ask} ask */
  failed({ drag, look }) {
    // The player makes do with the frames that it has.
    if (look !== null && this.settled) return this.settle({ ...this.settled, asked: look });
    if (drag || this.asking || !this.edits.length) return;
    const { unplaced } = this;
    [this.edits, this.trail] = [[], this.trail.slice(0, 1)];
    if (unplaced) this.adopt(unplaced);
  }

  /** @param {Scene} scene */
  settle(scene) {
    this.settled = scene;
    this.show(scene);
  }
}

/** The route's scene, or null. @param {object} wanted @param {AbortSignal} [signal] */
export async function post(wanted, signal) {
  try {
    const request = { method: "POST", body: JSON.stringify(wanted), signal };
    const response = await fetch(new URL("scene", document.baseURI), request);
    return response.status === 200 ? await response.text() : null;
  } catch {
    return null;
  }
}
