// How text looks, for the oracles of layout and contrast.
/* exported backdropOf, canvasColour, looksOf, pageLooks, styleOf */

/** @typedef {ReturnType<typeof styleOf>} Style */

/** Each read of a computed style has a price, so what is needed of every element is read once. @param {Element} element */
function styleOf(element) {
  const computed = getComputedStyle(element);
  const { display, opacity, overflow, position, cursor, backgroundColor } = computed;
  return { computed, display, opacity, overflow, position, cursor, backgroundColor };
}

/** @typedef {number[] | null} Backdrop Red, green and blue, or null where it is not one plain colour. */

/** The colour behind an element's content. @param {Style} style @param {Backdrop} behind @returns {Backdrop} */
function backdropOf(style, behind) {
  const colour = style.backgroundColor;
  if (style.computed.backgroundImage !== "none" || style.opacity !== "1" || !colour.startsWith("rgb")) return null;
  // What is taken out of the flow may lie over anything.
  const under = style.position === "absolute" || style.position === "fixed" ? null : behind;
  if (colour === "rgba(0, 0, 0, 0)") return under;
  const [red, green, blue, alpha = 1] = (colour.match(/[\d.]+/g) ?? []).map(Number);
  if (alpha === 1) return [red, green, blue];
  return under && [red, green, blue].map((own, at) => Math.round(own * alpha + under[at] * (1 - alpha)));
}

function canvasColour() {
  const style = styleOf(document.documentElement);
  return backdropOf(style, style.computed.colorScheme.includes("dark") ? null : [255, 255, 255]);
}

/** @param {Element} element @param {Style} style */
function isClipped(element, { overflow, computed }) {
  if (overflow !== "hidden" || element.childElementCount > 0) return false;
  if (computed.textOverflow === "ellipsis" || computed.webkitLineClamp !== "none" || computed.textIndent !== "0px")
    return false;
  return element.scrollWidth > element.clientWidth + 4 || element.scrollHeight > element.clientHeight + 8;
}

/** As `property:value;…`. @param {Element} element @param {Style} style @param {Backdrop} backdrop */
function looksOf(element, style, backdrop) {
  const { color, fontFamily, fontSize, fontWeight, textAlign } = style.computed;
  return (
    `color:${color};background-color:${style.backgroundColor};font-family:${fontFamily};font-size:${fontSize};` +
    `font-weight:${fontWeight};text-align:${textAlign};overflow:${style.overflow};position:${style.position};` +
    `cursor:${style.cursor}` +
    (backdrop ? `;backdrop:rgb(${backdrop.join(", ")})` : "") +
    (isClipped(element, style) ? ";clipped:true" : "")
  );
}

function pageLooks() {
  const isResponsive = document.querySelector("meta[name=viewport][content*=device-width]");
  return `;page-width:${document.documentElement.scrollWidth}${isResponsive ? ";responsive:true" : ""}`;
}
