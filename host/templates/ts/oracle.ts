import { oracle, Strength } from "explore-sdk";

oracle({
  id: "my-plugin",
  description: "placeholder text was left in a page",
  keywords: ["placeholder text"],
  // Findings and policies name this rule `my-plugin/placeholder`.
  rules: { placeholder: "a page has no placeholder text" },
  // A policy sets this with `oracles: {my-plugin: {phrase: TEXT}}`.
  settings: { phrase: "lorem ipsum" },

  // Called after every step. The host rechecks a verdict before it becomes a finding.
  judge({ after: page }, judgement, { phrase }) {
    judgement.checked("placeholder");
    const line = page.lines().find((it) => it.text.toLowerCase().includes(phrase.toLowerCase()));
    if (!line) return;
    judgement.report({
      rule: "placeholder",
      title: `Placeholder text on ${page.route}`,
      expected: "real content",
      actual: line.text,
      element: page.element(line.element),
      strength: Strength.STRONG,
    });
  },
});
