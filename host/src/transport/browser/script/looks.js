// How text looks, for the oracles of layout and contrast.
/* exported backdropOf, canvasColour, looksOf, pageLooks */

const STYLES = [
  "color",
  "background-color",
  "font-family",
  "font-size",
  "font-weight",
  "text-align",
  "overflow",
  "position",
  "cursor",
];

/** @typedef {number[] | null} Backdrop Red, green and blue, or null where it is not one plain colour. */

/** The colour behind an element's content. @param {CSSStyleDeclaration} style @param {Backdrop} behind @returns {Backdrop} */
function backdropOf(style, behind) {
  const colour = style.backgroundColor;
  if (style.backgroundImage !== "none" || style.opacity !== "1" || !colour.startsWith("rgb")) return null;
  const [red, green, blue, alpha = 1] = (colour.match(/[\d.]+/g) ?? []).map(Number);
  if (alpha === 1) return [red, green, blue];
  // What is taken out of the flow may lie over anything.
  if (!behind || style.position === "absolute" || style.position === "fixed") return null;
  return alpha === 0 ? behind : [red, green, blue].map((own, at) => Math.round(own * alpha + behind[at] * (1 - alpha)));
}

function canvasColour() {
  const style = getComputedStyle(document.documentElement);
  return backdropOf(style, style.colorScheme.includes("dark") ? null : [255, 255, 255]);
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function isClipped(element, style) {
  const isMeant = style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none" || style.textIndent !== "0px";
  if (style.overflow !== "hidden" || isMeant || element.childElementCount > 0) return false;
  return element.scrollWidth > element.clientWidth + 4 || element.scrollHeight > element.clientHeight + 8;
}

/** As `property:value;…`. @param {Element} element @param {CSSStyleDeclaration} style @param {Backdrop} backdrop */
function looksOf(element, style, backdrop) {
  const looks = STYLES.map((name) => `${name}:${style.getPropertyValue(name)}`);
  if (backdrop) looks.push(`backdrop:rgb(${backdrop.join(", ")})`);
  if (isClipped(element, style)) looks.push("clipped:true");
  return looks.join(";");
}

function pageLooks() {
  const isResponsive = document.querySelector("meta[name=viewport][content*=device-width]");
  return `;page-width:${document.documentElement.scrollWidth}${isResponsive ? ";responsive:true" : ""}`;
}
