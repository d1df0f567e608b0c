// Share's download buttons. Each fetches its file from server/downloads.py, or says why it cannot.

/** @typedef {{kind: string, label: string, name: string}} Download */

/** @param {Download} file @param {string} secret @returns {Promise<string>} What went wrong. */
async function save(file, secret) {
  const unreachable = "The server could not be reached. Try again.";
  try {
    const address = new URL(`download/${file.kind}`, document.baseURI);
    const answer = await fetch(address, { headers: { "X-Offer": secret } });
    // A proxy's error page is not for reading.
    if (!answer.ok) return [404, 422, 429].includes(answer.status) ? answer.text() : unreachable;
    const href = URL.createObjectURL(await answer.blob());
    Object.assign(document.createElement("a"), { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    return "";
  } catch {
    return unreachable;
  }
}

/** @param {{parentElement: Element, data: {secret: string, files: Download[]}}} component */
export default function ({ parentElement, data }) {
  const old = parentElement.querySelector("[data-offer]");
  if (old?.getAttribute("data-offer") === data.secret) return;
  old?.remove();
  const box = parentElement.appendChild(document.createElement("div"));
  const status = Object.assign(document.createElement("p"), { role: "status" });
  box.dataset.offer = data.secret;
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
