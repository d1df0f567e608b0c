// Share's download buttons. The player makes the GIF, and server/downloads.py the other files.
// Each button saves its file, or says why it cannot.

/** @typedef {{kind: string, label: string, name: string}} Download */

/** @param {Blob} content @param {string} name */
function hand(content, name) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Download} file @param {string} secret @returns {Promise<string>} What went wrong. */
async function save(file, secret) {
  const unreachable = "The server could not be reached. Try again.";
  try {
    const address = new URL(`download/${file.kind}`, document.baseURI);
    const answer = await fetch(address, { headers: { "X-Offer": secret } });
    // A proxy's error page is not for reading.
    if (!answer.ok) return [404, 422, 429].includes(answer.status) ? answer.text() : unreachable;
    hand(await answer.blob(), file.name);
    return "";
  } catch {
    return unreachable;
  }
}

/**
 * A button, which gives way to a progress bar and Cancel while the GIF is being made.
 * @param {string} recorder The address of player/gif.js. @param {HTMLElement} status
 */
function gifControls(recorder, status) {
  const [button, cancel] = ["Animation for slides (.gif)", "Cancel"].map((textContent) =>
    Object.assign(document.createElement("button"), { textContent }),
  );
  const bar = Object.assign(document.createElement("progress"), { ariaLabel: "Making the GIF" });
  const working = Object.assign(document.createElement("div"), { className: "working" });
  working.append("Making the GIF", bar, cancel);
  /** @param {HTMLElement} old @param {HTMLElement} shown @param {HTMLElement} focused */
  const swap = (old, shown, focused) => {
    old.replaceWith(shown);
    focused.focus();
  };
  button.onclick = async () => {
    let cancelled = false;
    // The second click of a double click lands here, and is not meant.
    cancel.onclick = ({ detail }) => (cancelled ||= detail < 2);
    [status.textContent, bar.value] = ["", 0];
    swap(button, working, cancel);
    try {
      /** @type {typeof import("../player/gif.js")} */
      const { recordGif } = await import(new URL(recorder, document.baseURI).href);
      const made = await recordGif((share) => {
        bar.value = share;
        return !cancelled && working.isConnected; // closing Share cancels too
      });
      if (made instanceof Blob) hand(made, "descent.gif");
      else status.textContent = made;
    } catch (error) {
      console.error(error);
      status.textContent = "The GIF could not be made. Reload the page, and try again.";
    }
    swap(working, button, button);
  };
  return button;
}

/** @param {{parentElement: Element, data: {secret: string, files: Download[], recorder: string}}} component */
export default function ({ parentElement, data }) {
  const old = parentElement.querySelector("[data-offer]");
  if (old?.getAttribute("data-offer") === data.secret) return;
  old?.remove();
  const box = parentElement.appendChild(document.createElement("div"));
  const status = Object.assign(document.createElement("p"), { role: "status" });
  box.dataset.offer = data.secret;
  if (data.recorder) box.append(gifControls(data.recorder, status));
  let queue = Promise.resolve(); // the server makes one file at a time for a visitor
  for (const file of data.files) {
    const button = box.appendChild(document.createElement("button"));
    button.textContent = file.label;
    button.onclick = () => {
      if (button.ariaBusy) return;
      button.ariaBusy = "true";
      status.textContent = "";
      queue = queue.then(async () => {
        const fault = await save(file, data.secret);
        if (fault) status.textContent = `${file.name} was not downloaded. ${fault}`;
        button.ariaBusy = null;
      });
    };
  }
  box.append(status);
}
