// Operates links and buttons by keyboard. Where the key does nothing it clicks, because a control that ignores both
// is idle, and only one that answers the click alone shuts keyboard users out.
//
// One component exports both halves: the tour states a kind of expectation of its own, and the oracle judges it.

/** @import { Step } from "explore:plugin/history@1.1.0" */
/** @import { Probe } from "explore:plugin/lens@1.1.0" */
/** @import { Verdict } from "explore:plugin/oracle@1.1.0" */
/** @import { Observation } from "explore:plugin/page@1.1.0" */
/** @import { Action, Element, Expectation } from "explore:plugin/types@1.1.0" */

const VERSION = "0.1.0";
const ORACLE = "keyboard-access";
const WORKS_BY_KEY = "works-by-key";
const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";
/** These are operated with arrow keys, often while the focus stays on their container. */
const ARROW_KEY_ROLES = /^(combobox|menuitem\w*|option|radio|slider|tab|textbox|treeitem)$/;
/** Focusing or pointing at a control may change the focus, the scroll position and styles, so those prove nothing. */
const EFFECTS = ["document", "url", "dom", "value", "storage"];

/** @type {typeof import("explore:plugin/lens@1.1.0")} */
export const lens = {
  describe: () => [
    {
      id: "keyboard-tour",
      kind: "tour",
      version: VERSION,
      assumption: "every user has a mouse",
      byDefault: true,
      keywords: [],
      companions: [],
      oracles: [ORACLE],
      expects: [WORKS_BY_KEY],
      extra: [],
    },
  ],

  propose(id, page) {
    const focusable = focusableIds(page);
    const controls = page.controls(undefined).filter((control) => needsKey(page, control, focusable));
    return controls.map((control) => probe(control, focusable.has(control.id)));
  },

  advance(id, followUp, soFar) {
    const [first, last] = [pageOf(soFar, 0), pageOf(soFar, soFar.actions().length)];
    const target = Number(followUp);
    if (soFar.actions().at(-1)?.kind === "press" && !hasReacted(last)) {
      const control = last.counterpart(first, target);
      if (!control) return { tag: "give-up", val: "the control left the page" };
      return { tag: "act", val: [action("click", control)] };
    }
    const description = "the keyboard does what a click does";
    return { tag: "done", val: [{ kind: WORKS_BY_KEY, description, since: 0, target, value: "", extra: [] }] };
  },
};

/** @type {typeof import("explore:plugin/oracle@1.1.0")} */
export const oracle = {
  describe: () => [
    {
      id: ORACLE,
      version: VERSION,
      description: "a control works with a mouse, and not with a keyboard",
      defaultLevel: "fail",
      category: "accessibility",
      keywords: ["keyboard"],
      judges: [WORKS_BY_KEY],
      extra: [],
    },
  ],

  judge(id, step) {
    const expectations = step.expectations().filter((it) => it.kind === WORKS_BY_KEY);
    const verdicts = expectations.flatMap((expectation) => breach(step, expectation) ?? []);
    return { checked: expectations.length > 0, verdicts, notes: [], tables: [] };
  },

  conclude: () => ({ checked: false, verdicts: [], notes: [], tables: [] }),
};

/** @param {Observation} page @param {Element} control @param {Set<number>} focusable */
function needsKey(page, control, focusable) {
  const { states, rect } = control;
  // The browser operates its own fields, but a script must do that for a switch that it draws.
  const isDrawnToggle = control.tag !== "input" && ["switch", "checkbox"].includes(control.role);
  if (!states.visible || (states.field && !isDrawnToggle) || states.disabled || states.covered) return false;
  if (control.topics.includes("sign-out") || ARROW_KEY_ROLES.test(control.role)) return false;
  if (focusable.has(control.id)) return true;
  // A click on a backdrop, or on a card around a link, is a shortcut for something that a keyboard does another way.
  const [width, height] = page.viewport();
  const isBackdrop = rect.width >= width * 0.9 && rect.height >= height * 0.9;
  return !isBackdrop && page.select(FOCUSABLE, control.id).length === 0;
}

/** @param {Element} control @param {boolean} isFocusable @returns {Probe} */
function probe(control, isFocusable) {
  const key = control.role === "checkbox" || control.role === "switch" ? "Space" : "Enter";
  const press = action("press", control, key);
  const isNative = isFocusable && ["a", "button", "input", "summary"].includes(control.tag);
  return {
    summary: `press ${key} on "${control.label}"`,
    reason: `"${control.label}" ${isNative ? "should work without a mouse" : `is a scripted <${control.tag}>`}`,
    cites: Uint32Array.of(control.id),
    variantName: "keyboard",
    oncePer: control.href ? "app" : "route",
    intent: "use",
    // Browsers give native controls their keys, so those mostly serve to reach more pages.
    priority: isNative ? 0.4 : 0.9,
    topics: [],
    // If the control cannot take the focus, the key would go to whichever element has it.
    actions: isFocusable ? [press] : [action("blur"), press],
    expectations: [],
    followUp: String(control.id),
    extra: [],
  };
}

/** @param {Step} step @param {Expectation} expectation @returns {Verdict | undefined} */
function breach(step, { since, target }) {
  const actions = step.actions();
  const [press, click] = actions.slice(-2);
  if (target === undefined || press?.kind !== "press" || click?.kind !== "click") return undefined;
  const first = pageOf(step, since);
  const [pressed, clicked] = [pageOf(step, actions.length - 1), pageOf(step, actions.length)];
  const control = first.element(target);
  const effect = visibleEffect(pressed, clicked);
  if (!control || !effect || hasReacted(pressed)) return undefined;

  const cause = focusableIds(first).has(control.id) ? `ignores ${press.value}` : "cannot take the focus";
  return {
    title: `"${control.label}" ${cause}, so it needs a mouse`,
    rule: "what a click does, a keyboard can do (WCAG 2.1.1)",
    expected: `${press.value} does what a click does`,
    actual: `${press.value} did nothing, and a click ${effect}`,
    evidence: [`the <${control.tag}> "${control.label}" at ${first.url()} ${cause}`, `a click ${effect}`],
    // The rows of a list repeat one mistake under many labels.
    fingerprint: `${first.route()} ${control.tag} ${cause} ${first.itemOf(control.id) === undefined ? control.label : ""}`,
    strength: 0.8,
    page: since,
    element: control.id,
    extra: [],
  };
}

/** Whether there is any sign that the action before this page did something. @param {Observation} page */
function hasReacted(page) {
  return page.changes().some((change) => EFFECTS.includes(change)) || page.events().length > 0 || hasWritten(page);
}

/**
 * What an action did, in words. Stricter than `hasReacted`, so that a ripple animation convicts nothing.
 * @param {Observation} before @param {Observation} after
 */
function visibleEffect(before, after) {
  if (before.url() !== after.url()) return `opened ${after.url()}`;
  const opened = after.events().find((event) => ["dialog", "popup", "download", "file-chooser"].includes(event.kind));
  if (opened) return `opened a ${opened.kind}`;
  const shown = lineOnlyOn(after, before);
  if (shown) return `showed "${shown}"`;
  const hidden = lineOnlyOn(before, after);
  if (hidden) return `hid "${hidden}"`;
  if (controlValues(before) !== controlValues(after)) return "changed a control";
  return hasWritten(after) ? "sent data to the app" : undefined;
}

/** @param {Observation} page @param {Observation} other */
function lineOnlyOn(page, other) {
  const known = new Set(other.lines(undefined).map((line) => line.text));
  return page.lines(undefined).find((it) => !known.has(it.text) && !page.element(it.element)?.states.volatile)?.text;
}

/** @param {Observation} page */
function controlValues(page) {
  const steady = page.controls(undefined).filter((control) => !control.states.volatile);
  return JSON.stringify(steady.map(({ value, states }) => [value, states.checked, states.selected, states.expanded]));
}

/** @param {Observation} page */
function hasWritten(page) {
  return page.requests().some((request) => request.firstParty && request.method !== "GET");
}

/** @param {Observation} page */
function focusableIds(page) {
  return new Set(page.select(FOCUSABLE, undefined).map((element) => element.id));
}

/** @param {Step} step @param {number} index */
function pageOf(step, index) {
  const page = step.page(index);
  if (!page) throw new Error(`the step has no page ${index}`);
  return page;
}

/** @param {string} kind @param {Element} [target] @param {string} [value] @returns {Action} */
function action(kind, target, value = "") {
  return { kind, target: target?.id, value, extra: [] };
}
