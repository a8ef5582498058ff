// Makes a record, closes it, and tries to edit it.

import { heuristic, markIn, oracle, Priority, Strength, type Element } from "explore-sdk";

heuristic({
  id: "closed-ticket",
  assumption: "nobody edits a record once it is closed",
  companions: ["feature"],
  oracles: ["stays-closed"],
  expects: ["locked"],
  settings: { closed: "Closed" },

  propose(page) {
    const buttons = page.isAbout("add") ? page.forms().flatMap((form) => form.submit ?? []) : [];
    const [summary, reason] = ["close a new record, and edit it", "this form adds a record"];
    return buttons.map((target) => ({ target, summary, reason, script: "close", priority: Priority.HIGH }));
  },

  script(script, { closed }) {
    const { mark } = script.writeRecord(script.target, "distinct-alone") ?? script.giveUp();
    const form = script.openRecord(mark, "form") ?? script.giveUp();
    const offersIt = (choice: Element) => form.select("option", choice).some((it) => it.label === closed);
    const status = form.visible("select").find(offersIt) ?? script.giveUp(`no choice offers "${closed}"`);
    const chosen = script.select(status, closed);
    script.sendForm(chosen.counterpart(form, status) ?? script.giveUp("the choice left the page"), "none");

    const again = script.openRecord(mark, "form")?.viewOf(mark, "form");
    const text = again && script.page.fieldsOf(again).find((it) => markIn(it.value));
    const edit = text && script.writeRecord(again, "plain", [text.key]);
    if (!script.openRecord(mark, "list")) script.giveUp();
    script.expect({ kind: "locked", description: "a closed record is not changed", value: edit?.mark });
  },
});

oracle({
  id: "stays-closed",
  description: "a closed record can be changed",
  level: "fail",
  judges: ["locked"],
  rules: { locked: "an edit of a closed record is not kept" },

  judge(step, judgement) {
    for (const { value: mark, page } of step.claims("locked")) {
      judgement.checked("locked");
      const element = page.viewOf(mark, "list");
      if (!element) continue;
      const [title, actual] = ["A closed record can still be edited", `it now reads "${element.text}"`];
      judgement.report({
        rule: "locked",
        title,
        expected: "its old text",
        actual,
        element,
        strength: Strength.CERTAIN,
      });
    }
  },
});
