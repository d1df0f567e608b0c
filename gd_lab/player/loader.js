// The component's own script. Streamlit sends it with every scene, so it only fetches the player.
const base = new URL("ASSETS/", document.baseURI);

/** @param {"script" | "link"} tag @param {object} source */
const added = (tag, source) =>
  new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), source, { onload, onerror }));
  });

const fetched = () =>
  Promise.all([
    import(`${base}player.js`),
    window.gdStyle ?? added("link", { rel: "stylesheet", href: `${base}player.css` }),
    window.gdPlotly ?? added("script", { src: `${base}plotly.min.js` }),
  ]);

/** @param {{parentElement: Element, data: Uint8Array, setTriggerValue: Function}} component */
export default function ({ parentElement, data, setTriggerValue }) {
  window.gdPlayer ??= fetched();
  window.gdPlayer.then(
    ([{ play }]) =>
      play(parentElement, new TextDecoder().decode(data), (/** @type {object} */ request) =>
        setTriggerValue("request", request),
      ),
    () => (parentElement.textContent = "The player did not load. Check the network, and reload."),
  );
}
