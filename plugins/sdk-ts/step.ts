// A probe as it was carried out.

import type * as history from "explore:plugin/history@1.1.0";
import * as reading from "explore:plugin/reading@1.1.0";
import type * as types from "explore:plugin/types@1.1.0";
import { Page, type Answer, type Element } from "./page.js";

/** What a lens says should hold. An oracle decides whether it does. */
export interface Expectation {
  /** A built-in kind such as `shows`, or one that an oracle of yours `judges`. */
  kind: string;
  description: string;
  value?: string;
  /** The page to compare with, if not the first. `target` is one of its elements. */
  since?: Page;
  target?: Element;
  /** An app may have a reason to break it, so a breach is never more than an anomaly. */
  byConvention?: boolean;
  /** Further facts for the oracle. */
  extra?: Record<string, string>;
}

/** An expectation as its oracle gets it. */
export interface Claim extends Expectation {
  value: string;
  since: Page;
  /** The page on which it should hold. */
  page: Page;
  extra: Record<string, string>;
}

export interface Notice {
  text: string;
  tone: "error" | "success" | "neutral";
  element?: Element;
}

/** One action that landed, with the pages on either side of it. */
export interface Turn {
  action: types.Action;
  /** An element of `before`. */
  target?: Element;
  before: Page;
  after: Page;
  /** The toasts, alerts and messages that it brought up. */
  notices(): Notice[];
}

export class Step {
  readonly actions: types.Action[];
  /** Page `n` is the one after `n` actions. */
  readonly pages: Page[] = [];

  constructor(readonly raw: history.Step) {
    this.actions = raw.actions();
    for (let page; (page = raw.page(this.pages.length));) this.pages.push(new Page(page, this.pages.length));
  }

  /** The id of the lens that proposed it. Empty for the first look at the app. */
  get lens(): string {
    return this.raw.lens();
  }

  /** Whether an error is the right answer to it. */
  get provokes(): boolean {
    return this.raw.intent() === "provoke";
  }

  get before(): Page {
    return this.pages[0];
  }

  get after(): Page {
    return this.pages[this.pages.length - 1];
  }

  turns(): Turn[] {
    return this.actions.map((action, at) => {
      const [before, after] = this.pages.slice(at);
      const notice = ({ text, tone, element }: reading.Notice) =>
        ({ text, tone, element: after.element(element) }) as Notice;
      const notices = () => reading.notices(before.raw, after.raw).map(notice);
      return { action, target: before.element(action.target), before, after, notices };
    });
  }

  /** The answers to the requests that it has caused. */
  answers(): Answer[] {
    return this.pages.slice(this.actions.length > 0 ? 1 : 0).flatMap((page) => page.answers());
  }

  /** Its expectations of some kinds. */
  claims(...kinds: string[]): Claim[] {
    const wanted = this.raw.expectations().filter((it) => kinds.includes(it.kind));
    return wanted.map(({ at, ...it }) => {
      const [since, extra] = [this.pages[it.since], Object.fromEntries(it.extra)];
      const page = at === undefined ? this.after : this.pages[at];
      return { ...it, since, page, extra, target: since.element(it.target), byConvention: "basis" in extra };
    });
  }
}

export function toWit(it: Expectation, at?: number): types.Expectation {
  const { kind, description, value = "" } = it;
  const extra = Object.entries({ ...it.extra, ...(it.byConvention && { basis: "convention" }) });
  return { kind, description, value, at, extra, since: it.since?.index ?? 0, target: it.target?.id };
}
