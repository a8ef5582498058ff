/** Markup that is safe to insert. Only `html` makes it. */
export class Markup {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/** @typedef {Markup | Markup[] | string | number} Content */

/**
 * A template tag that escapes every interpolated value that is not already markup.
 * @param {TemplateStringsArray} strings
 * @param {Content[]} values
 */
export function html(strings, ...values) {
  return new Markup(String.raw({ raw: strings }, ...values.map(serialize)));
}

/**
 * @param {Content} content
 * @returns {string}
 */
function serialize(content) {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(serialize).join("");
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * @param {Element} element
 * @param {Content} content
 */
export function fill(element, content) {
  element.innerHTML = serialize(content);
}

/**
 * Finds an element that the page is known to have.
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 */
export function find(root, selector, type) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`No ${type.name} matches ${selector}`);
  return element;
}

/**
 * Tells screen readers that new content has replaced the old, and restarts the tab order there.
 * @param {ParentNode} root
 */
export function focusHeading(root) {
  const heading = find(root, "h1, h2", HTMLElement);
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
}
