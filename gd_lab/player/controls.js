// The bar under the panels: play buttons, slider, speed, view choices and the live readout.

import { button, element, icon } from "./dom.js";

const ICONS = {
  restart: "M2 2h2v12H2zM14 2v12L5 8z",
  back: "M10.5 2.5 5 8l5.5 5.5L12 12 8 8l4-4z",
  play: "M4 2l10 6-10 6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  forward: "M5.5 2.5 11 8l-5.5 5.5L4 12l4-4-4-4z",
  end: "M12 2h2v12h-2zM2 2v12l9-6z",
};

/** @param {keyof typeof ICONS} name */
const face = (name) => icon({ d: ICONS[name], fill: "currentColor" });

export class Controls {
  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.toggle = button("Pause", face("pause"), () => player.toggle());
    this.toggle.className = "gd-main";
    this.slider = element("input", { type: "range", min: "0", step: "1" });
    this.slider.oninput = () => player.pauseAt(this.slider.valueAsNumber);
    const speeds = ["0.25", "0.5", "1", "2", "4"].map((value) =>
      element("option", { value }, `${value}×`),
    );
    this.speed = element("select", { "aria-label": "Speed", title: "Speed" }, ...speeds);
    this.speed.value = "1";
    this.transport = element(
      "div",
      { class: "gd-transport" },
      button("Restart", face("restart"), () => player.restart()),
      button("Step back", face("back"), () => player.step(-1)),
      this.toggle,
      button("Step forward", face("forward"), () => player.step(1)),
      button("Go to the end", face("end"), () => player.pauseAt(Infinity)),
    );
    this.label = element("strong");
    this.choices = element("div", { class: "gd-choices" });
    this.readout = element("div", { class: "gd-readout" });
    const parts = [this.transport, this.label, this.slider, this.speed, this.choices];
    this.root = element(
      "div",
      { class: "gd-controls" },
      element("div", { class: "gd-bar" }, ...parts),
      this.readout,
    );
    // A phone has no room in the bar for the view's choices, so there they follow it.
    const phone = matchMedia("(max-width: 700px)");
    this.placeChoices = () => (phone.matches ? this.root : this.speed).after(this.choices);
    phone.addEventListener("change", this.placeChoices);
    /** @type {Text[]} */
    this.numbers = [];
    this.offered = this.labelled = "";
  }

  /** @param {import("./scene.js").Scene} scene */
  set({ steps, rate_slider, readout, choices }) {
    const still = steps.length < 2;
    this.slider.max = String(steps.length - 1);
    this.slider.setAttribute("aria-label", rate_slider ? "Learning rate" : "Step");
    this.slider.hidden = still;
    this.transport.hidden = this.speed.hidden = still || Boolean(rate_slider);
    this.label.hidden = !rate_slider;
    if (rate_slider) this.label.textContent = rate_slider.label;
    this.setReadout(readout);
    const offered = choices.map(({ setting }) => setting).join();
    if (offered !== this.offered)
      this.choices.replaceChildren(...choices.map((choice) => this.chooser(choice)));
    this.offered = offered;
    for (const [i, { value }] of choices.entries()) {
      const control = this.choices.children[i];
      if (control instanceof HTMLSelectElement) control.value = String(value);
      else control.setAttribute("aria-pressed", String(value));
    }
  }

  /** New elements are slow to style, so a drag reuses them. @param {import("./scene.js").Reading[]} readout */
  setReadout(readout) {
    const labels = readout.map(({ label, digits }) => [label, digits]).join();
    if (labels !== this.labelled) {
      this.numbers = readout.map(() => new Text());
      this.readout.replaceChildren(
        ...readout.map(({ label, digits }, i) =>
          element(
            "span",
            digits ? {} : { class: "gd-count" },
            `${label} `,
            element("b", {}, this.numbers[i]),
            "",
          ),
        ),
      );
    }
    this.labelled = labels;
    for (const [i, { values, digits, after }] of readout.entries()) {
      const number = /** @type {HTMLElement} */ (this.numbers[i].parentElement);
      // Room for the widest value, so that nothing shifts as the digits change. A percentage is short.
      const room = after ? digits + 1 : digits + 4;
      number.style.minWidth = `${digits ? room : formatted(values[values.length - 1], 0).length}ch`;
      /** @type {Text} */ (number.nextSibling).data = after;
    }
  }

  /** @param {import("./scene.js").Choice} choice */
  chooser({ setting, label, options }) {
    /** @param {string} value */
    const choose = (value) => this.player.change({ setting, text: value }, "commit");
    if (!options) {
      /** @type {HTMLButtonElement} */
      const made = button(label, label, () => choose(made.ariaPressed === "true" ? "off" : "on"));
      return made;
    }
    const entries = Object.entries(options).map(([value, title]) =>
      element("option", { value }, title),
    );
    const made = element("select", { "aria-label": label, title: label }, ...entries);
    made.onchange = () => choose(made.value);
    return made;
  }

  /** @param {import("./scene.js").Scene} scene @param {number} frame @param {boolean} playing */
  show({ readout }, frame, playing) {
    this.slider.valueAsNumber = frame;
    for (const [i, { values, digits }] of readout.entries())
      this.numbers[i].data = formatted(values[frame], digits);
    if (!playing)
      this.slider.setAttribute("aria-valuetext", this.readout.firstChild?.textContent ?? "");
    const name = playing ? "Pause" : "Play";
    if (this.toggle.title === name) return;
    this.toggle.title = this.toggle.ariaLabel = name;
    this.toggle.replaceChildren(face(playing ? "pause" : "play"));
  }
}

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** @param {number} value @param {number} digits 0 for a count */
export function formatted(value, digits) {
  if (Number.isNaN(value)) return "–";
  const size = Math.abs(value);
  const extreme = size >= 1e8 || (size > 0 && size < 1e-4);
  const text = !digits || (!extreme && size >= 10 ** digits) ? WHOLE.format(value) : null;
  return (text ?? (extreme ? value.toExponential(2) : value.toPrecision(digits))).replaceAll(
    "-",
    "−",
  );
}
