// The records and their fields are described in .explore/wit/. Names there are kebab-case, and camelCase here.

import { setting } from "explore:plugin/host@1.0.0";

/** @type {typeof import("explore:plugin/oracle@1.0.0")} */
export const oracle = {
  describe: () => [
    {
      id: "my-plugin",
      version: "0.1.0",
      description: "placeholder text was left in a page",
      defaultLevel: "anomaly",
      category: "functional",
      keywords: ["placeholder text"],
      judges: [],
      extra: [],
    },
  ],

  // Called after every step. The host rechecks a verdict before it becomes a finding.
  judge(id, step) {
    // A policy sets this with `oracles: {my-plugin: {phrase: TEXT}}`.
    const phrase = (setting("phrase") ?? "lorem ipsum").toLowerCase();
    // Page `n` is the one after `n` actions.
    const page = step.page(step.actions().length);
    const line = page?.lines(undefined).find((it) => it.text.toLowerCase().includes(phrase));
    if (!page || !line) return { checked: true, verdicts: [], notes: [], tables: [] };
    const title = `Placeholder text on ${page.route()}`;
    const verdict = {
      title,
      rule: title,
      expected: "real content",
      actual: line.text,
      evidence: [line.text],
      // Equal for every sighting of one bug.
      fingerprint: title,
      strength: 0.8,
      extra: [],
    };
    return { checked: true, verdicts: [verdict], notes: [], tables: [] };
  },

  // Called once, after the last step, for checks over the whole run.
  conclude: () => ({ checked: false, verdicts: [], notes: [], tables: [] }),
};
