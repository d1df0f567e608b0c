// The live control's own script. Streamlit sends it with each control, so it only fetches the rest.
const fetched = import(new URL("ASSETS/live_control.js", document.baseURI).href);

/** @param {{parentElement: Element, data: object, setStateValue: Function}} component */
export default function ({ parentElement, data, setStateValue }) {
  fetched.then(
    ({ show }) => show(parentElement, data, setStateValue),
    () => (parentElement.textContent = "This control did not load. Reload the page."),
  );
}
