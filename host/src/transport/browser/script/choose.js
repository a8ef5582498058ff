// Picks an option from a list: a native one, a combobox's, or one that stands alone.
/* exported choose, chooseNatively, optionsOf, pickFrom, bestMatch */

/** What is typed into a list that offers nothing until it is searched. */
const PROBES = ["a", "e", "an", "1", "test"];
const NO_CHOICE =
  /^\W*(none|(all|any)( \w+)?|no \w+|n\/a|empty|unassigned|clear\b.*|loading\W*|searching\W*|no (\w+ )?(options?|results?|data|match\w*|items?)\b.*|(create|add) (new\b|["“']).*)\W*$/i;

/** @param {Element} option */
function optionText(option) {
  if (option instanceof HTMLOptionElement) return tidy(option.label);
  return (linesWithin(option, (part) => part.matches("[aria-hidden=true]")).join(" ") || nameOf(option, true)).slice(
    0,
    200,
  );
}

/** @param {Element} option */
function isRealOption(option) {
  const [text, value] = [optionText(option), option.getAttribute("data-value") ?? option.getAttribute("value")];
  return text !== "" && value !== "" && !isPrompt(text) && !NO_CHOICE.test(text);
}

/** The rows of a list that gives them no role. @param {Element} element @returns {Element[]} */
function rowsWithin(element) {
  return [...element.children].filter(isInView).flatMap((child) => {
    if (child.matches("a[href]:not([href^='#'], [href^=javascript]), button, input, header, footer")) return [];
    const isRow = child.matches("li, [data-value]") || /pointer|not-allowed/.test(getComputedStyle(child).cursor);
    const isGroup =
      child.querySelector("li, [data-value], input[type=text], input[type=search]") || child.clientHeight > 120;
    return isRow && !isGroup ? (/\S/.test(child.textContent) ? [child] : []) : rowsWithin(child);
  });
}

/** The enabled ones that are on show. @param {Field} field */
function optionsOf(field) {
  const list = field.element.matches("[role=listbox]:not([aria-expanded])") ? field.element : popupOf(field);
  if (!list) return [];
  if (list.matches("[aria-multiselectable=true], :has([aria-multiselectable=true])")) severalSeen.add(field.element);
  const marked = [...list.querySelectorAll(OPTION)].slice(0, 500).filter(isInView);
  return (marked.length ? marked : rowsWithin(list)).filter((it) => !isDisabled(it));
}

/** @param {Element[]} options @param {string} wanted @param {boolean} mayDiffer whether it is enough that it holds the text */
function bestMatch(options, wanted, mayDiffer) {
  const [texts, lower] = [options.map(optionText), tidy(wanted).toLowerCase()];
  /** @type {((text: string, index: number) => boolean)[]} */
  const tests = [
    (text) => text === tidy(wanted),
    (_, index) => (options[index].getAttribute("data-value") ?? options[index].getAttribute("value")) === wanted,
    (text) => text.toLowerCase() === lower,
    (text) => mayDiffer && text.toLowerCase().startsWith(lower),
    (text) => mayDiffer && text.toLowerCase().includes(lower),
  ];
  return tests.map((test) => options[texts.findIndex(test)]).find(Boolean);
}

/** The first that the bounds allow. @param {Element[]} options */
async function firstAllowed(options) {
  let refusal;
  for (const option of options.slice(0, 10)) {
    refusal = await mayChoose(optionText(option) || " ");
    if (!refusal) return option;
  }
  if (refusal) throw new Failure(refusal);
}

/** @param {HTMLSelectElement} select @param {string} wanted */
async function chooseNatively(select, wanted) {
  const options = [...select.options];
  const free = options.filter((it) => !it.matches(":disabled") && !it.hidden && it.value !== "" && isRealOption(it));
  const named = () =>
    options.find((it) => tidy(it.label) === tidy(wanted)) ?? options.find((it) => it.value === wanted);
  const candidates = wanted
    ? [named() ?? []].flat()
    : [...free.filter((it) => !it.selected), ...free.filter((it) => it.selected)];
  const option = /** @type {HTMLOptionElement | undefined} */ (await firstAllowed(candidates));
  if (!option) throw new Failure(wanted ? `it has no option "${wanted}"` : "it has no option to choose");
  select.focus();
  option.selected = true;
  announceChange(select);
  return { value: wanted || undefined };
}

/** @param {Field} field @param {Element} option */
function isChosen(field, option) {
  const text = optionText(option);
  const parts = shownParts(field).flatMap((part) => [part, ...part.split(", ")]);
  // Some lists call the option under the pointer selected, so that counts only where the field shows just a count.
  const isSaid =
    option.ariaSelected === "true" && option.closest("[aria-multiselectable=true]") && /\d/.test(parts.join());
  return Boolean(isSaid) || option.ariaChecked === "true" || parts.includes(text) || parts.join(" ") === text;
}

/** @param {Field} field */
async function openList(field) {
  const { element, surface } = field;
  const isOpen = () => optionsOf(field).length > 0;
  const click = async () => {
    // Elsewhere in its box, the click could remove a chip.
    const target = hitPoint(element) ? element : shownParts(field).length ? null : surface;
    const hasChips = !element.matches(TYPED) && element.querySelector("a, [role=button], button, [data-value] i");
    return target && !(hasChips && shownParts(field).length) && clickOn(target);
  };
  const pressDown = async () => {
    element.focus();
    return hasFocus(element) && (await pressKeys("ArrowDown"), true);
  };
  for (const way of [click, pressDown]) {
    if (isOpen() || element.ariaExpanded === "true" || popupOf(field)) break;
    if ((await way()) && !(await until(isOpen, 120))) await rest();
  }
  await ((await until(isOpen, 50)) ? untilStill() : rest());
}

/** Types into the field, or into the search box of its list. Says whether there is one. @param {Field} field @param {string} text */
async function searchFor(field, text) {
  const boxes = [field.element, ...(popupOf(field)?.querySelectorAll(TYPED) ?? [])];
  const box = /** @type {HTMLInputElement | undefined} */ (
    boxes.find(
      (it) => it.matches(TYPED) && it.matches(":read-write") && it.checkVisibility() && it.ariaReadOnly !== "true",
    )
  );
  if (!box) return false;
  focusOn(box, true);
  // In an empty box, the key would remove a chip.
  if (text) await insertText(text);
  else if (box.value) await pressKeys("Backspace");
  await rest();
  return true;
}

/** A long list may draw only the rows that are in sight. @param {Field} field @param {() => Element[]} find */
async function scrollFor(field, find) {
  let scroller = optionsOf(field)[0]?.parentElement;
  const scrolls = (/** @type {Element} */ it) =>
    it.scrollHeight > it.clientHeight + 20 && getComputedStyle(it).overflowY !== "visible";
  while (scroller && !scrolls(scroller)) scroller = scroller.parentElement;
  if (!scroller || !(popupOf(field) ?? field.element).contains(scroller)) return;
  for (let top = 0, pages = 0; top < scroller.scrollHeight && pages < 80 && !find().length; pages++) {
    scroller.scrollTo({ top, behavior: "instant" });
    top += scroller.clientHeight;
    await letDraw(40);
  }
}

/**
 * Clicks the first that is allowed. Says whether the field shows that it took it, or the app has answered.
 * @param {Field} field @param {Element[]} options
 */
async function pickFrom(field, options) {
  const option = /** @type {Element} */ (await firstAllowed(options));
  const text = optionText(option);
  if (isChosen(field, option)) return true;
  const state = () => `${shownValue(field)} ${shownParts(field)} ${field.twin?.value}`;
  const [before, requests] = [state(), operation.requests];
  const isTaken = () =>
    !field.element.isConnected || state() !== before || (option.isConnected && isChosen(field, option));
  const again = () => bestMatch(optionsOf(field), text, false);
  const hasClicked = (await clickOn(option)) || (await clickOn(again() ?? option));
  if (await until(isTaken, 150)) return true;
  await rest();
  // What the app's server makes of a choice is for the oracles to judge.
  if (isTaken() || (hasClicked && (operation.requests > requests || shownValue(field) === text))) return true;
  const active = () => field.element.ariaActiveDescendantElement ?? document.activeElement;
  // The arrow keys are safe only where the list says which option they have reached.
  if (!again() || !(active()?.matches(OPTION) || field.element.hasAttribute("aria-activedescendant"))) return false;
  for (let steps = optionsOf(field).length; steps > 0 && active() !== again(); steps--) await pressKeys("ArrowDown");
  if (active() === again()) await pressKeys("Enter");
  return until(isTaken, 300);
}

/** @param {Field} field @param {string} wanted empty for the first that is not chosen yet */
async function choose(field, wanted) {
  const { element } = field;
  if (wanted && shownParts(field).includes(wanted)) return { byWidget: true };
  const isOpen = element.matches("[role=listbox]:not([aria-expanded])");
  const isNew = (/** @type {Element} */ it) => !isChosen(field, it) && optionText(it) !== typed;
  const typed = element.matches(TYPED) ? /** @type {HTMLInputElement} */ (element).value : "";
  /** @param {boolean} isLastTry @returns {Element[]} */
  const find = (isLastTry = false) => {
    const options = optionsOf(field);
    if (wanted) return [bestMatch(options, wanted, isLastTry) ?? []].flat();
    return options.slice(0, 40).filter((it) => isRealOption(it) && (isLastTry || isNew(it)));
  };
  const pageText = document.body.innerText;
  let isTaken;
  try {
    if (!isOpen) await openList(field);
    let canSearch = true;
    for (const text of wanted ? [wanted, wanted.split(/[\s,(]/)[0]] : ["", ...PROBES]) {
      if (find(Boolean(wanted) && text !== wanted).length || !canSearch || (!wanted && text && find(true).length))
        break;
      canSearch = await searchFor(field, text);
    }
    if (!find(canSearch).length) await scrollFor(field, find);
    const options = find().length ? find() : find(true);
    if (!options.length) {
      const offered = optionsOf(field).slice(0, 8).map(optionText).join(", ");
      if (canSearch) await searchFor(field, typed);
      throw new Failure(
        wanted ? `it has no option "${wanted}"${offered && `; it offers ${offered}`}` : "it offers no option",
      );
    }
    isTaken = await pickFrom(field, options);
  } finally {
    if (!isOpen) await closePopup(field);
  }
  if (!isTaken) await rest();
  // It may show its choice elsewhere, as a list of members does.
  if (!isTaken && document.body.innerText === pageText) throw new Failure("it did not take the option that was picked");
  return { byWidget: true };
}
