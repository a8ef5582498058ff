// Operates links and buttons by keyboard. Where the key does nothing it clicks, because a control that ignores both
// is idle, and only one that answers the click alone shuts keyboard users out.
//
// One plugin has both halves: the tour states a kind of expectation of its own, and the oracle judges it.

import {
  act,
  oracle,
  tour,
  type Claim,
  type Element,
  type Page,
  type Probe,
  type Step,
  type Verdict,
} from "explore-sdk";

const WORKS_BY_KEY = "works-by-key";
const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";
/** These are operated with arrow keys, often while the focus stays on their container. */
const ARROW_KEY_ROLES = /^(combobox|menuitem\w*|option|radio|slider|tab|textbox|treeitem)$/;
/** Focusing or pointing at a control may change the focus, the scroll position and styles, so those prove nothing. */
const EFFECTS = ["document", "url", "dom", "value", "storage"];

tour({
  id: "keyboard-tour",
  assumption: "every user has a mouse",
  oracles: ["keyboard-access"],
  expects: [WORKS_BY_KEY],

  propose(page) {
    const focusable = focusableIds(page);
    const controls = page.controls().filter((control) => needsKey(page, control, focusable));
    return controls.map((control) => probe(control, focusable.has(control.id)));
  },

  script(script) {
    const { target } = script;
    // If the control cannot take the focus, the key would go to whichever element has it.
    if (!focusableIds(script.page).has(target.id)) script.act(act.of("blur"));
    if (!hasReacted(script.act(act.press(script.target, keyFor(target))))) script.click(script.target);
    script.expect({ kind: WORKS_BY_KEY, description: "the keyboard does what a click does", target });
  },
});

oracle({
  id: "keyboard-access",
  description: "a control works with a mouse, and not with a keyboard",
  level: "fail",
  category: "accessibility",
  keywords: ["keyboard"],
  judges: [WORKS_BY_KEY],
  rules: { operable: "what a click does, a keyboard can do (WCAG 2.1.1)" },

  judge(step, judgement) {
    for (const claim of step.claims(WORKS_BY_KEY)) {
      judgement.checked("operable");
      const verdict = breach(step, claim);
      if (verdict) judgement.report(verdict);
    }
  },
});

function needsKey(page: Page, control: Element, focusable: Set<number>): boolean {
  const { states, rect } = control;
  // The browser operates its own fields, but a script must do that for a switch that it draws.
  const isDrawnToggle = control.tag !== "input" && keyFor(control) === "Space";
  if (!states.visible || (states.field && !isDrawnToggle) || states.disabled || states.covered) return false;
  if (control.isAbout("sign-out") || ARROW_KEY_ROLES.test(control.role)) return false;
  if (focusable.has(control.id)) return true;
  // A click on a backdrop, or on a card around a link, is a shortcut for something that a keyboard does another way.
  const [width, height] = page.raw.viewport();
  const isBackdrop = rect.width >= width * 0.9 && rect.height >= height * 0.9;
  return !isBackdrop && page.select(FOCUSABLE, control).length === 0;
}

function keyFor(control: Element): string {
  return control.role === "checkbox" || control.role === "switch" ? "Space" : "Enter";
}

function probe(target: Element, isFocusable: boolean): Probe {
  const isNative = isFocusable && ["a", "button", "input", "summary"].includes(target.tag);
  return {
    target,
    summary: `press ${keyFor(target)} on "${target.label}"`,
    reason: `"${target.label}" ${isNative ? "should work without a mouse" : `is a scripted <${target.tag}>`}`,
    script: "keyboard",
    oncePer: target.href ? "app" : "route",
    // Browsers give native controls their keys, so those mostly serve to reach more pages.
    priority: isNative ? 0.4 : 0.9,
  };
}

function breach(step: Step, { since: first, target: control }: Claim): Verdict | undefined {
  const [press, click] = step.turns().slice(-2);
  if (!control || press?.action.kind !== "press" || click?.action.kind !== "click") return undefined;
  const effect = visibleEffect(click.before, click.after);
  if (!effect || hasReacted(press.after)) return undefined;

  const key = press.action.value;
  const cause = focusableIds(first).has(control.id) ? `ignores ${key}` : "cannot take the focus";
  return {
    rule: "operable",
    title: `"${control.label}" ${cause}, so it needs a mouse`,
    expected: `${key} does what a click does`,
    actual: `${key} did nothing, and a click ${effect}`,
    evidence: [`the <${control.tag}> "${control.label}" at ${first.url} ${cause}`, `a click ${effect}`],
    // The rows of a list repeat one mistake under many labels.
    fingerprint: `${first.route} ${control.tag} ${cause} ${first.itemOf(control) ? "" : control.label}`,
    page: first,
    element: control,
  };
}

/** Whether there is any sign that the action before this page did something. */
function hasReacted(page: Page): boolean {
  return page.raw.changes().some((change) => EFFECTS.includes(change)) || page.events().length > 0 || hasWritten(page);
}

/** What an action did, in words. Stricter than `hasReacted`, so that a ripple animation convicts nothing. */
function visibleEffect(before: Page, after: Page): string | undefined {
  if (before.url !== after.url) return `opened ${after.url}`;
  const opened = after.events().find((event) => ["dialog", "popup", "download", "file-chooser"].includes(event.kind));
  if (opened) return `opened a ${opened.kind}`;
  const shown = lineOnlyOn(after, before);
  if (shown) return `showed "${shown}"`;
  const hidden = lineOnlyOn(before, after);
  if (hidden) return `hid "${hidden}"`;
  if (controlValues(before) !== controlValues(after)) return "changed a control";
  return hasWritten(after) ? "sent data to the app" : undefined;
}

function lineOnlyOn(page: Page, other: Page): string | undefined {
  const known = new Set(other.lines().map((line) => line.text));
  return page.lines().find((it) => !known.has(it.text) && !page.element(it.element)?.states.volatile)?.text;
}

function controlValues(page: Page): string {
  const steady = page.controls().filter((control) => !control.states.volatile);
  return JSON.stringify(steady.map(({ value, states }) => [value, states.checked, states.selected, states.expanded]));
}

function hasWritten(page: Page): boolean {
  return page.requests().some((request) => request.firstParty && request.method !== "GET");
}

function focusableIds(page: Page): Set<number> {
  return new Set(page.select(FOCUSABLE).map((element) => element.id));
}
