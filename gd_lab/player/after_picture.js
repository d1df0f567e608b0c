// A rerun keeps the page's thread and the server busy for longer than a scene from the route takes.
// So Streamlit hears of a change only once its picture is on the screen.

const LONGEST = 120; // ms
// What the visitor does next may need a rerun too, and must come second.
const ENDS_THE_WAIT = ["gd-pictured", "pointerdown", "keydown", "focusout"];

/** @param {() => void} tellStreamlit */
export function afterPicture(tellStreamlit) {
  const over = new AbortController();
  over.signal.onabort = tellStreamlit;
  for (const type of ENDS_THE_WAIT)
    addEventListener(type, () => over.abort(), { capture: true, signal: over.signal });
  setTimeout(() => over.abort(), LONGEST);
}

/** The route has answered. The browser paints after the next animation frame. */
export function pictureIsDone() {
  requestAnimationFrame(() => setTimeout(() => dispatchEvent(new Event("gd-pictured"))));
}
