// Matches a run's findings to the holes that were planted, and words the result.

/** @typedef {import("./app.js").Hole} Hole */
/** @typedef {Pick<import("../faults/score.js").Finding, "id" | "status" | "rule" | "title" | "also">} Finding */
/** @typedef {{rows: {hole: Hole, used: number, findings: Finding[]}[], unexplained: Finding[]}} Score */

/** A hole that was never used explains nothing. @param {Hole[]} holes @param {Finding[]} findings @param {Record<string, number>} fired @returns {Score} */
export function score(holes, findings, fired) {
  const fails = findings.filter(({ status }) => status === "fail");
  const rows = holes.map((hole) => {
    const used = fired[hole.id] ?? 0;
    return { hole, used, findings: used > 0 ? fails.filter((finding) => convicts(finding, hole)) : [] };
  });
  return { rows, unexplained: fails.filter((finding) => !rows.some((row) => row.findings.includes(finding))) };
}

/** @param {Finding} finding @param {Hole} hole */
function convicts(finding, { expect }) {
  // Without the u flag, so that `{id}` needs no escapes.
  const route = new RegExp(`\\b(?:${expect.route})(?:\\?\\S*)?(?=[,.;)]?(?:\\s|$))`);
  const word = new RegExp(expect.word ? `\\b(?:${expect.word})\\b` : "", "i");
  const titles = [finding, ...(finding.also ?? [])].map(({ title }) => title);
  return (
    finding.rule.startsWith("access-control/") &&
    titles.some((title) => route.test(title) && word.test(title.replace(route, "")))
  );
}

/** @param {Score} scored @param {boolean} named false for an exam, where even an unexplained title may give a hole away */
export function report({ rows, unexplained }, named) {
  const convicted = rows.filter(({ findings }) => findings.length > 0).length;
  const counts = `Convicted: ${convicted} of ${rows.length}. Unexplained fails: ${unexplained.length}.`;
  if (!named) return counts;
  const width = Math.max(...rows.map(({ hole }) => hole.id.length));
  const holes = rows.map(({ hole, used, findings }) => {
    const result = findings.length > 0 ? "convicted" : "missed";
    const cells = [result.padEnd(9), hole.id.padEnd(width), hole.kind.padEnd(5), hole.between, `used ${used}`];
    return [...cells, ...findings.map(({ id }) => id)].join("  ");
  });
  const others = unexplained.map(({ id, rule, title }) => `unexplained  ${id}  ${rule}  ${title}`);
  return [counts, ...holes, ...others].join("\n");
}
