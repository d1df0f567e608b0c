// Holds two strings for the server in this tab's sessionStorage. See tab_storage.py.

/** @typedef {{record: string, file: string}} Held */

/** A browser may refuse storage, as in a frame, or have too little. @param {Function} use */
function allowed(use) {
  try {
    use();
    return true;
  } catch {
    return false;
  }
}

/** Where storage is refused, this still outlasts the server. @type {Held} */
const held = { record: "", file: "" };
const loaded = allowed(() => {
  held.record = sessionStorage.getItem("gd-lab-record") ?? "";
  held.file = sessionStorage.getItem("gd-lab-file") ?? "";
});

/** @type {string | null} Of the file that is held. After a reload, the server's next word is taken. */
let digest = held.record ? null : "";

/** @param {keyof Held} part @param {string} text */
function store(part, text) {
  held[part] = text;
  return allowed(() => {
    sessionStorage.removeItem(`gd-lab-${part}`); // or a failure would leave an outdated one
    sessionStorage.setItem(`gd-lab-${part}`, text);
  });
}

/** @param {{parentElement: Element, data: any, setTriggerValue: Function}} component */
export default function ({ parentElement, data, setTriggerValue }) {
  if (data.asking) {
    const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType("navigation")
    );
    const stores = loaded && store("record", held.record);
    if (held.file) parentElement.textContent = "Opening the data that this tab holds…";
    setTriggerValue("answer", { ...held, stores, reloaded: visit?.type === "reload" });
    return;
  }
  const isNew = "file" in data;
  if (isNew) store("file", ""); // the record gets its room first
  const recordStored = store("record", data.record);
  const stores = (!isNew || store("file", data.file)) && recordStored;
  if (isNew || digest === null) digest = data.digest;
  const storesChanged = isNew ? stores !== data.stores : data.stores && !stores;
  const wiped = isNew && !digest;
  if (digest !== data.digest || storesChanged || wiped)
    setTriggerValue("answer", { holds: digest, stores });
}
