// Oracles.

import type * as wit from "explore:plugin/oracle@1.1.0";
import type { Element, Page } from "./page.js";
import { declared } from "./settings.js";
import type { Step } from "./step.js";

export const Strength = { CERTAIN: 0.9, STRONG: 0.75, MODERATE: 0.55, WEAK: 0.45 };

export interface Verdict {
  title: string;
  expected: string;
  actual: string;
  /** The id of one of the oracle's `rules`. */
  rule?: string;
  evidence?: string[];
  /** Equal for every sighting of one bug: no ids, amounts or times. The default is the title. */
  fingerprint?: string;
  /** From 0 to 1. The default is 0.8. */
  strength?: number;
  /** The page that shows it, if not the step's last, and the element to outline there. */
  page?: Page;
  element?: Element;
  /** The further keys that the WIT lists, such as `symptom`. */
  extra?: Record<string, string>;
}

/** Says what is wrong in a recorded step. The host rechecks every verdict before it becomes a finding. */
export interface Oracle<S extends object = object> {
  id: string;
  /** What counts as wrong. */
  description: string;
  version?: string;
  /** When neither the policy nor the charter speaks. The default is `anomaly`. */
  level?: "fail" | "anomaly" | "off";
  category?: string;
  /** Phrases that select it from a charter's prose. */
  keywords?: string[];
  /** The kinds of expectation that it judges. */
  judges?: string[];
  /** What must hold, by a short id. Findings and policies name a rule `ORACLE/ID`. */
  rules?: Record<string, string>;
  /** Each that a policy may give, with its default. */
  settings?: S;
  judge(step: Step, judgement: Judgement, settings: S): void;
  /** Checks over the whole run, from what `Judgement.note` kept. */
  conclude?(judgement: Judgement, settings: S): void;
}

export const oracles: Oracle[] = [];

export function oracle<S extends object>(definition: Oracle<S>): void {
  oracles.push(definition);
}

export function describeOracle(oracle: Oracle): wit.OracleInfo {
  const { id, description, version = "0.1.0", category = "functional", keywords = [], judges = [] } = oracle;
  const rules = Object.entries(oracle.rules ?? {}).map(([id, text]): [string, string] => [`rule:${id}`, text]);
  const extra = [declared(oracle.settings), ...rules];
  return { id, version, description, defaultLevel: oracle.level ?? "anomaly", category, keywords, judges, extra };
}

export class Judgement {
  /** @internal */
  readonly result: wit.Judgement = { checked: false, verdicts: [], notes: [], tables: [] };

  constructor(private readonly rules: Record<string, string> = {}) {}

  /** Records that there was something to check, and for which rules. One that never applies is in the summary. */
  checked(...rules: string[]): void {
    this.result.checked = true;
    for (const rule of rules) this.note("rule-applied", rule);
  }

  report(verdict: Verdict): void {
    const { title, expected, actual, rule, evidence = [], fingerprint = title, strength = 0.8 } = verdict;
    this.result.verdicts.push({
      ...{ title, expected, actual, evidence, fingerprint, strength },
      rule: (rule && this.rules[rule]) ?? title,
      page: verdict.page?.index,
      element: verdict.element?.id,
      extra: Object.entries({ ...verdict.extra, ...(rule && { rule }) }),
    });
  }

  /** Keeps a fact for later steps. Read it back with `run.notes`. */
  note(key: string, value: string): void {
    this.result.notes.push({ key, value });
  }

  /** Adds a table to the summary and the report. */
  table(title: string, header: string[], rows: string[][]): void {
    this.result.tables.push({ title, header, rows });
  }
}
