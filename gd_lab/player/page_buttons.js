// The buttons that Python draws around the player. Each is found by the key that it has there.

/** The first of these buttons that is on the page. @param {string[]} keys */
export function pageButton(...keys) {
  const selector = keys.map((key) => `.st-key-${key} button`).join();
  return /** @type {HTMLButtonElement | null} */ (document.querySelector(selector));
}

/** These buttons give way to others when pressed, so a second click would land on one unseen. */
export function ignoreDoubleClicks() {
  /** @param {MouseEvent} event */
  const onClick = (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.detail > 1 && target.closest(".st-key-head .stButton, .st-key-bar .stButton"))
      event.stopImmediatePropagation();
  };
  addEventListener("click", onClick, true);
}
