// Reads a calendar by its rows of numbers, and picks a day in it.
/* exported calendars, forgetCalendars, monthsOf, monthNumber, openCalendar, pickDay */

/** @typedef {{days: Element[], month: number | undefined}} Month `month` counts from the year 0 */

/** A date further off than this is not worth the clicks. */
const MOST_MONTHS = 18;

/** @type {Element[] | undefined} */
let knownCalendars;

function forgetCalendars() {
  knownCalendars = undefined;
}

/** Each run of elements that count from 1 to 28 or more. @param {Element} root @param {boolean} mustShow */
function runsOfDays(root, mustShow) {
  /** @type {Element[][]} */
  const runs = [[]];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [text, cell] = [walker.currentNode.nodeValue?.trim() ?? "", walker.currentNode.parentElement];
    if (!/^\d\d?$/.test(text) || !cell || cell.localName === "option" || (mustShow && !isInView(cell))) continue;
    const run = runs[runs.length - 1];
    if (Number(text) === run.length + 1) run.push(cell);
    else if (Number(text) === 1) runs.push([cell]);
  }
  return runs.filter((run) => run.length >= 28 && run.length <= 31);
}

/** The first day of each calendar in the document, open or not. */
function calendars() {
  return (knownCalendars ??= runsOfDays(document.body, false).flatMap(([first]) =>
    first.closest("table:not(:has(td:nth-child(7)))") ? [] : first,
  ));
}

/** @param {string[]} date */
function monthNumber([year, month]) {
  return Number(year) * 12 + Number(month) - 1;
}

/** The month that a text names, in the page's language or in English. @param {string} text */
function monthIn(text) {
  const numeric = text.match(/(\d{4})\s*[-/.年]\s*(\d\d?)/);
  if (numeric) return monthNumber(numeric.slice(1));
  const [year, lower] = [text.match(/(?<!\d)(19|20)\d\d(?!\d)/)?.[0], text.toLowerCase()];
  const own = document.documentElement.lang.match(/^[a-z]{2,3}\b/i) ?? [];
  for (const language of year ? [...own, navigator.language, "en"] : []) {
    for (const length of /** @type {const} */ (["long", "short"])) {
      const format = new Intl.DateTimeFormat(language, { month: length });
      const names = Array.from({ length: 12 }, (_, month) =>
        format.format(new Date(2001, month)).toLowerCase().replace(".", ""),
      );
      const month = names.findLastIndex((name) => lower.includes(name));
      if (month >= 0) return Number(year) * 12 + month;
    }
  }
  return undefined;
}

/** A day's number, and the elements around it that belong to it alone. @param {Element} cell */
function partsOfDay(cell) {
  const parts = [cell];
  for (
    let outer = cell.parentElement;
    outer && outer.textContent.trim() === cell.textContent.trim();
    outer = outer.parentElement
  )
    parts.push(outer);
  return parts;
}

/** The popup that holds the calendar. @param {Field} field */
function calendarOf(field) {
  const popup = popupOf(field);
  if (popup && runsOfDays(popup, true).length) return popup;
  const layers = new Set(
    [...operation.changed].map((it) => (it.isConnected ? floatingLayer(it, field.element) : null)),
  );
  return [...layers].find((it) => it && isNextTo(it, field.surface) && runsOfDays(it, true).length) ?? undefined;
}

/** Those that the field's calendar shows now. @param {Field} field @returns {Month[]} */
function monthsOf(field) {
  const popup = calendarOf(field);
  if (!popup) return [];
  const heading = () => {
    const chosen = [...popup.querySelectorAll("select, input")].map((it) =>
      it instanceof HTMLSelectElement ? it.selectedOptions[0]?.label : /** @type {HTMLInputElement} */ (it).value,
    );
    return monthIn(
      [...linesWithin(popup, (part) => part.matches("select, table, [role=grid]")).slice(0, 6), ...chosen].join(" "),
    );
  };
  return runsOfDays(popup, true).map((days, index) => {
    const said = partsOfDay(days[14]).flatMap((part) =>
      ["data-day", "data-date", "title", "aria-label", "datetime"].map((name) => part.getAttribute(name) ?? ""),
    );
    const own = said.map(monthIn).find(Boolean);
    const first = own ? undefined : heading();
    return { days, month: own ?? (first && first + index) };
  });
}

/** @param {Field} field */
async function openCalendar(field) {
  const { element, surface } = field;
  const isOpen = () => monthsOf(field).length > 0;
  const isOpener = (/** @type {Element} */ it) =>
    it.matches("[aria-haspopup], :has([class*=calendar i])") || /calendar|date/i.test(nameOf(it, true));
  const around = wrappersOf(element)[0] ?? surface;
  const button = [...around.querySelectorAll("button:not([type=submit]), [role=button]")].find(
    (it) => it !== element && isOpener(it),
  );
  const ways = [
    () => clickOn(hitPoint(element) ? element : surface),
    () => button && clickOn(button),
    () => (element.focus(), hasFocus(element) && pressKeys("ArrowDown")),
  ];
  // Some open only as they get the focus.
  if (!isOpen() && hasFocus(element)) element.blur();
  for (const way of ways) {
    if (isOpen() || popupOf(field)) break;
    await way();
    if (!(await until(isOpen, 150))) await rest();
  }
  return until(isOpen, 300);
}

/** The arrow above the days that turns the page by one month. @param {Element} popup @param {Element} day @param {boolean} isForward */
function arrowOf(popup, day, isForward) {
  const top = day.getBoundingClientRect().top;
  const isOperated = (/** @type {Element} */ it) =>
    it.matches("button, a, [role=button]") || getComputedStyle(it).cursor === "pointer";
  const isArrow = (/** @type {Element} */ it) =>
    isInView(it) && it.getBoundingClientRect().bottom <= top && isOperated(it) && !isOperated(it.parentElement ?? it);
  const arrows = [...popup.querySelectorAll(":not(select, option, input)")].filter(isArrow);
  const words = (/** @type {Element} */ it) => `${nameOf(it, true)} ${it.getAttribute("class")}`;
  const named = arrows.filter(
    (it) => (isForward ? /next|[›>→]$/i : /prev|^[‹<←]/i).test(words(it)) && !/year|super|double/i.test(words(it)),
  );
  const wordless = arrows
    .filter((it) => !/[\p{L}\d]{3}/u.test(it.textContent))
    .sort((a, b) => a.getBoundingClientRect().x - b.getBoundingClientRect().x);
  // With a pair for years outside them, those for months are the inner ones.
  const inner = wordless.length >= 4 ? wordless.slice(1, -1) : wordless;
  return named[0] ?? (inner.length > 1 ? inner.at(isForward ? -1 : 0) : undefined);
}

/** Says whether it got to another month. @param {Field} field @param {boolean} isForward */
async function turnPage(field, isForward) {
  const [popup, [shown]] = [calendarOf(field), monthsOf(field)];
  const arrow = popup && shown && arrowOf(popup, shown.days[0], isForward);
  const text = popup?.textContent;
  if (!arrow || isDisabled(arrow) || !(await clickOn(arrow))) return false;
  const hasTurned = () =>
    shown.month ? ![undefined, shown.month].includes(monthsOf(field)[0]?.month) : popup.textContent !== text;
  return until(hasTurned, 600);
}

/** @param {Month | undefined} month */
function freeDays(month) {
  return month?.days.filter((cell) => !partsOfDay(cell).some(isDisabled)) ?? [];
}

/** Turns to the month if it is near, or else to another with a free day. @param {Field} field @param {number} wanted */
async function turnTo(field, wanted) {
  await untilStill();
  const start = monthsOf(field)[0]?.month;
  const isNear = start !== undefined && Math.abs(wanted - start) <= MOST_MONTHS;
  const isForward = start === undefined || wanted >= start;
  const own = () => monthsOf(field).find((it) => it.month === wanted);
  const shown = () => own() ?? monthsOf(field).at(0);
  for (let turns = isNear ? MOST_MONTHS : 1; turns > 0 && !own() && (await turnPage(field, isForward));) turns--;
  // The days may be off until the server has said which are free.
  if (!freeDays(shown()).length) await rest();
  // Only the days of a certain period may be open, most likely around today.
  for (let turns = MOST_MONTHS + 2; turns > 0 && !freeDays(shown()).length && (await turnPage(field, !isForward));)
    turns--;
  await untilStill();
  return shown();
}

/** Picks the day if it is near, or else another that is enabled. Gives its date if that is known. @param {Field} field @param {string[]} date */
async function pickDay(field, date) {
  let shown;
  // One that is about to close looks open until it is gone, and is then opened again.
  for (let tries = 0; tries < 2 && !shown; tries++) {
    if (!(await openCalendar(field))) throw new Failure("it takes no typed date, and opens no calendar");
    shown = await turnTo(field, monthNumber(date));
  }
  if (!shown) throw new Failure("its calendar closed before a day could be picked");
  const free = freeDays(shown);
  const cell = shown.days.slice(Number(date[2]) - 1).find((it) => free.includes(it)) ?? free.at(-1);
  if (!cell) throw new Failure("its calendar has no day that can be picked");
  const before = shownValue(field);
  const picked =
    shown.month &&
    new Date(Date.UTC(Math.floor(shown.month / 12), shown.month % 12, shown.days.indexOf(cell) + 1))
      .toISOString()
      .slice(0, 10);
  const isTaken = () => !field.element.isConnected || shownValue(field) !== before;
  const isPicked = partsOfDay(cell).some((it) => it.ariaSelected === "true");
  // A second click on the chosen day would clear it.
  if (isPicked && before) return picked || undefined;
  await clickOn(cell);
  await until(isTaken, 150);
  const buttons = [...(calendarOf(field)?.querySelectorAll("button") ?? [])];
  const confirm = buttons.find(
    (it) => /^(ok|apply|done|confirm|确\s?定|決定)$/i.test(tidy(it.textContent)) && isInView(it),
  );
  const months = monthsOf(field);
  const last = freeDays(months.find((it) => it.month === monthNumber(date)) ?? months[0]).at(-1);
  if (confirm) await clickOn(confirm);
  // A range needs its last day too.
  else if (!isTaken() && last) await clickOn(last);
  if (!(await until(isTaken, 300)) && !before) throw new Failure("it did not take the day that was picked");
  return picked || undefined;
}
