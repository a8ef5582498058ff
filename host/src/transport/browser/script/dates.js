// Tells a date field from others, and types a date in its format.
/* exported takesDate, opensCalendar, isOpenedByUse, fillDate, ISO_DATE */

const ISO_DATE = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d))?/;
const DATE_WORD = /^(date(picker|time|timepicker|field|input|range)?|calendar)$/i;
const SAYS_DATE = /\b(dates?|datum|fecha|birthday|deadline)\b|日期|日付/i;
const SHOWS_DATE =
  /\b\d{4}[-/.年]\d\d?[-/.月]\d|\b\d\d?[-/.]\d\d?[-/.]\d{2,4}\b|\p{L}{3,}\.? \d\d?(st|nd|rd|th)?,? \d{4}|\b\d\d?\.? \p{L}{3,}\.?,? \d{4}/u;
/** As in `dd/mm/yyyy`, `TT.MM.JJJJ` or `jj/mm/aaaa`. */
const FORMAT =
  /(?<![a-z])(y{2,4}|j{4}|a{4}|mm?|dd?|tt|jj|gg)([-/. ]+)(mm?|dd?)([-/. ]+)(y{2,4}|j{4}|a{4}|dd?)(?![a-z])/i;

/** @param {Element} input */
function formatOf(input) {
  const said = ["placeholder", "data-date-format", "data-format", "title", "value"].map((name) =>
    input.getAttribute(name),
  );
  return [...said, ...labelsOf(input).map((it) => it.textContent)].map((text) => text?.match(FORMAT)).find(Boolean);
}

/** @param {Element} input */
function isOpenedByUse(input) {
  const listens = (/** @type {Element | null | undefined} */ it) =>
    it &&
    (listensTo(it, "click", "onClick") ||
      listensTo(it, "focus", "onFocus") ||
      listensTo(it, "mousedown", "onMouseDown"));
  const parent = input.parentElement;
  return (
    input.hasAttribute("aria-haspopup") ||
    [input, parent, parent?.parentElement].some((it) => !it?.matches("form, body") && listens(it))
  );
}

/** @param {Element} input @param {boolean} hasList */
function takesDate(input, hasList) {
  const { readOnly, placeholder, value } = /** @type {HTMLInputElement} */ (input);
  const parts = [input, input.parentElement, input.parentElement?.parentElement].filter(
    (it) => it && !it.matches("form, body"),
  );
  const isCalled = (/** @type {RegExp} */ word) =>
    parts.some(
      (it) => it && (it === input || it.querySelectorAll("input:not([type=hidden])").length < 3) && hasWord(it, word),
    );
  if (FORMAT.test(placeholder)) return true;
  const isAPicker = isCalled(/pick/i) && !isCalled(/^(colou?r|time|emoji|icon)(picker)?$/i);
  if (hasList && !input.matches("[aria-haspopup=dialog], [aria-haspopup=grid]"))
    return isAPicker && isCalled(DATE_WORD);
  if (!readOnly && !isAPicker && !input.hasAttribute("aria-haspopup"))
    return hasWord(input, DATE_WORD) && isOpenedByUse(input) && calendars().length > 0;
  const isAboutADate =
    isCalled(DATE_WORD) || SAYS_DATE.test(`${placeholder} ${nameOf(input, false)}`) || SHOWS_DATE.test(value);
  const hasIcon = parts.some((it) => it?.querySelector("[class*=calendar i], [aria-label=calendar]"));
  return (
    (isAPicker || isOpenedByUse(input)) &&
    (isAboutADate || (isAPicker && hasIcon) || ((isAPicker || !value) && calendars().length > 0))
  );
}

/** A button such as "Add to calendar" opens a dialog too, but has no label and shows no date. @param {Element} button */
function opensCalendar(button) {
  if (!button.matches("[aria-haspopup=dialog], [aria-haspopup=grid], [aria-haspopup=true]")) return false;
  const text = tidy(button.textContent);
  if (text.length > 60) return false;
  const hasIcon =
    button.querySelector("[class*=calendar i], [data-icon*=calendar i], [data-testid*=calendar i]") !== null;
  if (isPrompt(text) && (SAYS_DATE.test(text) || hasIcon)) return true;
  const label = labelsOf(button)[0] ?? [...(button.parentElement?.children ?? [])].find((it) => it.matches("label"));
  const isAboutADate = SAYS_DATE.test(label?.textContent ?? "");
  return SHOWS_DATE.test(text)
    ? hasIcon || Boolean(label)
    : Boolean(label) && (hasIcon || isAboutADate) && !button.matches("[role=combobox]");
}

/** @param {RegExpMatchArray} format @param {string[]} date year, month and day */
function formatted([, first, gap, second, otherGap, third], [year, month, day]) {
  /** @param {string} token */
  const part = (token) => (token.length > 2 ? year : /y/i.test(token) ? year.slice(2) : /m/i.test(token) ? month : day);
  return part(first) + gap + part(second) + otherGap + part(third);
}

/** @param {Field} field @param {string[]} date year, month, day, hour and minute */
async function fillSegments(field, [year, month, day, hour = "10", minute = "30"]) {
  let hasMonth = false;
  for (const segment of segmentsOf(field.element)) {
    const most = Number(segment.ariaValueMax);
    /** @type {boolean} */
    const isMonth = most === 12 && !hasMonth;
    hasMonth ||= isMonth;
    const clock =
      most === 59
        ? minute
        : most > 12
          ? hour
          : most >= 11
            ? String(Number(hour) % 12 || 12).padStart(2, "0")
            : Number(hour) < 12
              ? "a"
              : "p";
    focusOn(segment, false);
    await letDraw(20);
    await pressKeys(...(most > 999 ? year : isMonth ? month : most >= 28 && most <= 31 ? day : clock));
  }
  if (!(await until(() => shownValue(field), 200))) throw new Failure("it did not take the date's digits");
}

/** Says whether the field understood it. @param {Field} field @param {string} text @param {string[]} date */
async function typeDate(field, text, date) {
  const input = /** @type {HTMLInputElement} */ (field.element);
  const format = formatOf(input);
  const time = /h:mm/i.test(input.placeholder) ? ` ${date[3] ?? "10"}:${date[4] ?? "30"}` : "";
  await fillInput(input, format ? formatted(format, date) + time : text).catch(() => {});
  const isOnShow = () => monthsOf(field).some((it) => it.month === monthNumber(date));
  const [hasCalendar, hasFollowed] = [
    monthsOf(field).length > 0,
    await until(isOnShow, monthsOf(field).length ? 100 : 0),
  ];
  const typed = input.value;
  // Some keep a typed date only after Enter.
  if (hasFollowed) await pressKeys("Enter");
  input.blur();
  await closePopup(field);
  await rest();
  const numbers = (input.value.match(/\d+/g) ?? []).map(Number);
  const isKept =
    input.value === typed
      ? typed !== ""
      : numbers.includes(Number(date[2])) && numbers.some((it) => it % 100 === Number(date[0]) % 100);
  if (!isKept || format || hasFollowed || !hasCalendar) return isKept;
  // Only its calendar shows whether a text that stayed was read as a date.
  return (await openCalendar(field)) && isOnShow();
}

/** @param {Field} field @param {string} text @returns {Promise<Outcome>} */
async function fillDate(field, text) {
  const { element } = field;
  const date = text.match(ISO_DATE)?.slice(1);
  const isTypeable = element.matches("input:read-write");
  try {
    if (!date && isTypeable) return await fillInput(/** @type {HTMLInputElement} */ (element), text);
    if (!date) throw new Failure("it takes only a date, such as 2027-04-15");
    if (segmentsOf(element).length) await fillSegments(field, date);
    else if (!isTypeable || !(await typeDate(field, text, date)))
      return { byWidget: true, value: await pickDay(field, date) };
    return { byWidget: shownValue(field) !== text };
  } finally {
    await closePopup(field);
  }
}
