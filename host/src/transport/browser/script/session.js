// The session as the page stores it.
/* exported seedSessionStorage, spoilTokens */

/**
 * Fills an empty storage, so that what the app changes later stays.
 * @param {string} origin @param {{name: string, value: string}[]} items
 */
function seedSessionStorage(origin, items) {
  if (origin !== location.origin || sessionStorage.length > 0) return;
  for (const { name, value } of items) sessionStorage.setItem(name, value);
}

/** Makes the stored tokens invalid, as time would, while the page still takes itself for signed in. */
function spoilTokens() {
  for (const store of [localStorage, sessionStorage]) {
    for (const key of Object.keys(store).filter((it) => /token|jwt|auth|session/i.test(it))) {
      store[key] = store[key].replace(/[\w-]{8}(?<=[\w.-]{20})(?![\w.-])/g, "expired0");
    }
  }
}
