// Heuristics and tours.

import type * as wit from "explore:plugin/lens@1.1.0";
import type { Action } from "./actions.js";
import type { Element, Page } from "./page.js";
import type { Script } from "./script.js";
import { declared } from "./settings.js";
import { toWit, type Expectation } from "./step.js";

export const Priority = { HIGHEST: 1, VERY_HIGH: 0.85, HIGH: 0.65, NORMAL: 0.5, LOW: 0.35, VERY_LOW: 0.2, LOWEST: 0.1 };

/** One step to take. Give it `actions`, or a `script`. */
export interface Probe {
  /** Without one, it is about the whole page. */
  target?: Element;
  /** What it does, in words. */
  summary: string;
  /** Why it is worth doing on this page. */
  reason: string;
  actions?: Action[];
  expect?: Expectation[];
  /** Hands it to the lens's `script`, which gets this name as `script.plan`. */
  script?: string;
  /** Further elements that the reason rests on. */
  cites?: Element[];
  /** From 0 to 1. */
  priority?: number;
  /** Tells apart two probes of one target. The default is its `script`. */
  variant?: string;
  /** How widely path memory counts it as the same probe. The default is `route`. */
  oncePer?: "app" | "route" | "page" | "state";
  /** Of the lens's probes with this name, one for each of up to three variants is taken, on whichever page. */
  onceAs?: string;
  /** An error is the right answer. */
  provokes?: boolean;
  /** It may take 200 actions in place of 48, and makes the records that it needs. */
  long?: boolean;
  /** Lexicon concepts, so that a goal about one of them favours it. */
  about?: string[];
}

/** Names a hidden assumption, and proposes probes that turn it around. */
export interface Lens<S extends object = object> {
  id: string;
  assumption: string;
  version?: string;
  /** It runs only when a charter or a flag names it. */
  onRequest?: boolean;
  /** What `propose` is asked about. The default is `pages`. */
  surface?: "pages" | "api" | "both";
  /** The run signs in as each role of the charter, and also asks it about their pages. */
  everyRole?: boolean;
  /** Lexicon concepts. A prohibition that names one switches the lens off. */
  keywords?: string[];
  /** Lenses that run with it, to bring it to the pages that it needs. */
  companions?: string[];
  /** Oracles that may convict when it is asked for by name. */
  oracles?: string[];
  /** The kinds of expectation that it states. */
  expects?: string[];
  /** Each that a policy may give, with its default. */
  settings?: S;
  /** Everything worth trying on this page. The host drops what is out of bounds or already tried. */
  propose(page: Page, settings: S): Probe[];
  script?(script: Script, settings: S): void;
}

export const lenses: (Lens & { kind: string })[] = [];

export function heuristic<S extends object>(lens: Lens<S>): void {
  lenses.push({ ...lens, kind: "heuristic" });
}

export function tour<S extends object>(lens: Lens<S>): void {
  lenses.push({ ...lens, kind: "tour" });
}

export function describeLens(lens: (typeof lenses)[number]): wit.LensInfo {
  const { id, kind, assumption, version = "0.1.0", keywords = [], companions = [], oracles = [], expects = [] } = lens;
  const extra: [string, string][] = [declared(lens.settings), ["surface", lens.surface ?? "pages"]];
  if (lens.everyRole) extra.push(["every-role", ""]);
  return { id, kind, version, assumption, byDefault: !lens.onRequest, keywords, companions, oracles, expects, extra };
}

export function probeToWit(probe: Probe): wit.Probe {
  const { summary, reason, script: plan, actions = [], priority = Priority.NORMAL, oncePer = "route" } = probe;
  const cites = [probe.target?.id ?? 0, ...(probe.cites ?? []).map((it) => it.id)];
  const extra: [string, string][] = probe.long ? [["long", ""]] : [];
  if (probe.onceAs) extra.push(["once-as", probe.onceAs]);
  return {
    summary,
    reason,
    priority,
    oncePer,
    extra,
    cites: Uint32Array.from(cites),
    variantName: probe.variant ?? plan ?? "",
    intent: probe.provokes ? "provoke" : "use",
    topics: probe.about ?? [],
    actions: plan === undefined ? actions : [],
    expectations: (probe.expect ?? []).map((it) => toWit(it)),
    followUp: plan === undefined ? undefined : JSON.stringify({ plan, cites }),
  };
}
