// Adaptive probes as straight-line code.

import * as forms from "explore:plugin/forms@1.1.0";
import type { Next } from "explore:plugin/lens@1.1.0";
import * as reading from "explore:plugin/reading@1.1.0";
import * as records from "explore:plugin/records@1.1.0";
import type * as types from "explore:plugin/types@1.1.0";
import * as act from "./actions.js";
import type { Answer, Element, Page } from "./page.js";
import type { Change, View, Write } from "./records.js";
import { toWit, type Expectation, type Step } from "./step.js";

/** How much of a form is filled in. With `none`, only what the app then asks for. */
type Extent = "all" | "required" | "none";

/**
 * A probe that looks at the page between its actions.
 *
 * Plugins keep no state, so the script runs from its start for every action: those already done return their recorded
 * page at once, and the first new one ends the call. A script must therefore do the same on each run.
 */
export class Script {
  /** Why the latest of the methods on records returned undefined. */
  obstacle = "";
  #position = 0;
  #cites: number[];
  #expectations: types.Expectation[] = [];
  #next?: Next;

  private constructor(
    /** All that the probe has done, also past the page that the script has come to. */
    readonly step: Step,
    /** The probe's `script`. */
    readonly plan: string,
    cites: number[],
  ) {
    this.#cites = cites;
  }

  /** @internal */
  static run(step: Step, followUp: string, body: (script: Script) => void): Next {
    const { plan, cites } = JSON.parse(followUp) as { plan: string; cites: number[] };
    const script = new Script(step, plan, cites);
    try {
      body(script);
    } catch (error) {
      if (!script.#next) throw error;
    }
    return script.#next && !step.raw.hasStopped() ? script.#next : { tag: "done", val: script.#expectations };
  }

  /** The first pause counts, also if the script catches it. */
  #pause(next: Next): never {
    this.#next ??= next;
    throw new Error("the script waits for the host");
  }

  /** Ends the probe as not done, with a reason for the log. Use it as `page.find(…) ?? script.giveUp("…")`. */
  giveUp(reason = this.obstacle): never {
    return this.#pause({ tag: "give-up", val: reason });
  }

  /** The page after the actions so far. */
  get page(): Page {
    return this.step.pages[this.#position];
  }

  /** The probe's target as it is now. */
  get target(): Element {
    return this.cited(0);
  }

  /** The target or one of the probe's `cites`, as it is now. */
  cited(index: number): Element {
    const original = this.step.before.element(this.#cites[index]) ?? this.giveUp("no such element was cited");
    return this.page.counterpart(this.step.before, original) ?? this.giveUp("a cited element left the page");
  }

  /** Acts on the current page, and returns the page at its end state. */
  act(action: types.Action): Page {
    if (this.#position === this.step.actions.length) this.#pause({ tag: "act", val: [action] });
    this.#position += 1;
    return this.page;
  }

  click(target: Element): Page {
    return this.act(act.click(target));
  }

  fill(target: Element, text: string): Page {
    return this.act(act.fill(target, text));
  }

  select(target: Element, option?: string): Page {
    return this.act(act.select(target, option));
  }

  /** The text of the latest action as it was typed, with the marks that the host made for it. */
  get typed(): string {
    return this.step.actions[this.#position - 1]?.value ?? "";
  }

  /** Sends a direct request, with the run's session. */
  send(method: string, url: string, options?: act.RequestOptions): Answer {
    const answers = this.act(act.request(method, url, options)).answers();
    return answers.find((it) => it.request.kind === "direct" && it.status > 0) ?? this.giveUp("no answer came");
  }

  /** Fills the empty fields of a form with plausible values. `member` is one of its fields or its button. */
  fillForm(member: Element, extent: Extent = "all"): Page {
    return this.#follow(forms.fill(this.step.raw, this.#position, member.id, extent));
  }

  /** Also sends it, again with other values when it is refused. Gives up with the app's message if it stays so. */
  sendForm(member: Element, extent: Extent = "all"): Page {
    return this.#follow(forms.send(this.step.raw, this.#position, member.id, extent));
  }

  #follow(progress: forms.Progress): Page {
    if (progress.tag === "act") this.#pause({ tag: "act", val: [progress.val] });
    if (progress.tag === "stuck") this.giveUp(progress.val);
    this.#position = progress.val;
    return this.page;
  }

  /** Gives other values to the fields with some keys, or to all, and sends the form until it is taken. */
  writeRecord(member: Element, change: Change, keys: string[] = []): Write | undefined {
    const opened = this.page;
    if (!this.#attempt(records.write(this.step.raw, opened.index, member.id, change, keys))) return undefined;
    const sent = this.step.pages[this.#position - 1];
    const [old, fields] = [opened.fieldsOf(member), sent.fieldsOf(sent.counterpart(opened, member) ?? member)];
    const typed = this.step.actions.slice(opened.index, this.#position).filter((it) => it.kind === "fill");
    const marks = typed.flatMap((it) => reading.markIn(it.value) ?? []).reverse();
    const held = fields.flatMap((field) => marks.filter((mark) => field.value.includes(mark)));
    return { old, fields, mark: held[0] ?? marks[0] ?? "" };
  }

  /** Goes to a view of the record with a mark. Unless `afresh` is false, it shows what the app has stored. */
  openRecord(mark: string, view: View, afresh = true): Page | undefined {
    return this.#attempt(records.open(this.step.raw, this.#position, mark, view, afresh));
  }

  /** Presses what deletes the record with a mark, and confirms. */
  removeRecord(mark: string): Page | undefined {
    return this.#attempt(records.remove(this.step.raw, this.#position, mark));
  }

  /** Makes a fresh record of the same kind as the one with a mark. */
  makeAnother(mark: string): Page | undefined {
    return this.#attempt(records.makeAnother(this.step.raw, this.#position, mark));
  }

  #attempt(progress: records.Progress): Page | undefined {
    if (progress.tag === "act") this.#pause({ tag: "act", val: [progress.val] });
    [this.#position, this.obstacle] = progress.tag === "done" ? [progress.val, ""] : progress.val;
    return progress.tag === "done" ? this.page : undefined;
  }

  /** States what should hold on the current page. */
  expect(expectation: Expectation): void {
    if (!this.#next) this.#expectations.push(toWit(expectation, this.#position));
  }
}
