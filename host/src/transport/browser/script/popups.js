// Finds the list or the calendar that a field has opened, and closes it again.
/* exported openPopups, popupOf, closePopup, closeSuggestions, noteTyping, isDisabled, controlledBy, OPTION */

const OPTION = "[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem]";
/** In pixels, between a field and a popup that nothing else ties to it. */
const FURTHEST_POPUP = 60;

/** @param {Element} element */
function isFloating(element) {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}

/** The outermost layer that floats with `part` in it, apart from `field`. @param {Element | null} part @param {Element} field */
function floatingLayer(part, field) {
  let layer = null;
  for (; part && !part.contains(field); part = part.parentElement) {
    // Portals and backdrops float too, but have no size or fill the window.
    if (isFloating(part) && isInView(part) && (!layer || part.clientWidth < innerWidth * 0.9)) layer = part;
  }
  return layer;
}

/** @param {Element} element */
function controlledBy(element) {
  const root = /** @type {Document} */ (element.getRootNode());
  const owners = [element, element.parentElement?.closest("[role=combobox]")];
  const ids = owners.flatMap((it) =>
    ["aria-controls", "aria-owns"].flatMap((name) => it?.getAttribute(name)?.split(" ") ?? []),
  );
  return ids.flatMap((id) => root.getElementById?.(id) ?? []);
}

/** @param {Element} popup @param {Element} surface */
function isNextTo(popup, surface) {
  const [a, b] = [popup.getBoundingClientRect(), surface.getBoundingClientRect()];
  return Math.max(a.top - b.bottom, b.top - a.bottom, a.left - b.right, b.left - a.right) < FURTHEST_POPUP;
}

/** @param {Element} element */
function isDisabled(element) {
  const isSaid = element.matches(":disabled, [aria-disabled=true], [data-disabled]:not([data-disabled=false])");
  return isSaid || hasWord(element, /^(disabled|unselectable)$/i);
}

/** @type {WeakSet<Element>} */
const seenExpanded = new WeakSet();

/** @param {Field} field @returns {Element | undefined} */
function popupOf({ element, surface }) {
  if (element.ariaExpanded === "true") seenExpanded.add(element);
  const isOpen = (/** @type {Element | null} */ it) =>
    it && isInView(it) && !it.contains(element) && !it.matches("[data-state=closed]");
  const named = controlledBy(element).filter((it) => it.checkVisibility({ visibilityProperty: true }));
  const tied = named.map((it) => floatingLayer(it, element) ?? it).find(isOpen);
  if (tied) return tied;
  const lists = [...operation.changed].filter(
    (it) => it.matches("[role=listbox], :has(> [role=option])") && isOpen(it),
  );
  const layers = new Set([...operation.changed].map((it) => (it.isConnected ? floatingLayer(it, element) : null)));
  const isPopup = (/** @type {Element} */ it) =>
    it.clientHeight > 16 &&
    /\S/.test(it.textContent) &&
    !it.matches("label, legend, fieldset, [role=alert], [role=status], [role=tooltip]") &&
    (it.matches(`ul, ol, [role=listbox], [role=dialog]`) || it.querySelectorAll("*").length > 0) &&
    !it.querySelector("legend") &&
    !isFloatingLabel(it, surface) &&
    (isNextTo(it, surface) || hasFocus(it));
  return (
    [...layers].filter((it) => it !== null).find((it) => isOpen(it) && isPopup(it)) ??
    lists.find((it) => isNextTo(it, surface))
  );
}

/** Or a placeholder, or an icon: what floats on the field itself. @param {Element} layer @param {Element} surface */
function isFloatingLabel(layer, surface) {
  const [a, b] = [layer.getBoundingClientRect(), surface.getBoundingClientRect()];
  return a.top >= b.top - 16 && a.bottom <= b.bottom + 4;
}

/** The popups of fields, whose search boxes and month lists are no fields of a form. @returns {Element[]} */
function openPopups() {
  const opened = [...document.querySelectorAll("[aria-expanded=true]:is([role=combobox], [aria-haspopup])")];
  const owners = opened.filter((it) => it.matches("[role=combobox], [aria-haspopup=listbox]") || opensCalendar(it));
  const lists = owners.flatMap((owner) =>
    controlledBy(owner)
      .map((it) => floatingLayer(it, owner) ?? it)
      .filter((it) => !it.contains(owner)),
  );
  const focused = document.activeElement;
  const isDate = focused?.matches("input") && focused.matches(TYPED) && takesDate(focused, false);
  return focused && isDate ? [...lists, ...calendars().flatMap((it) => floatingLayer(it, focused) ?? [])] : lists;
}

/** What a click beside a popup begins with, on an element that does nothing else with it. @param {Element} surface */
function pressBeside(surface) {
  const neutral = surface.parentElement?.closest("form, dialog, [role=dialog], main") ?? document.body;
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup"]) {
    neutral.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true, pointerType: "mouse" }));
  }
}

/** Escape comes last, since a dialog around the field may take it too. @param {Field} field */
async function closePopup(field) {
  const { element, surface } = field;
  // One that says when it is open is believed when it says that it is closed, and its fading is not waited for.
  const isClosed = () =>
    !element.isConnected || (seenExpanded.has(element) && element.ariaExpanded === "false") || !popupOf(field);
  const isFading = () => Number(getComputedStyle(popupOf(field) ?? element).opacity) < 1;
  const isClosing = () => element.ariaExpanded === "false" || isAnimating() || isFading();
  const ways = [
    () => hasFocus(element) && element.blur(),
    () => pressBeside(surface),
    () => !element.matches(TYPED) && element.ariaExpanded === "true" && hitPoint(element) && clickOn(element),
    () => {
      const popup = popupOf(field);
      if (popup && hasFocus(popup)) return pressKeys("Escape");
      if (element.closest("dialog, [role=dialog], [aria-modal=true]")) return;
      element.focus();
      return pressKeys("Escape");
    },
  ];
  for (const way of ways) {
    if ((await until(isClosed, 30)) || (isClosing() && (await until(isClosed, 500)))) return;
    await way();
  }
  await until(isClosed, 400);
}

/** @type {Element | undefined} */
let typedInto;

/** @param {Element} element */
function noteTyping(element) {
  typedInto = element;
}

/** Suggestions may come late, and lie over the next target. Says whether it tried to close any. @param {Element} target */
async function closeSuggestions(target) {
  const field = typedInto;
  if (!field || field === target || !hasFocus(field)) return false;
  typedInto = undefined;
  dropFocus();
  if (!(await until(() => hitPoint(target), 300))) pressBeside(field);
  return true;
}
