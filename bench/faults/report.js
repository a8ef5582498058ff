// Prints a score as Markdown.

/** @typedef {import("./score.js").Finding} Finding */
/**
 * What a run measured beside its findings. It is kept in the session, as faults.json.
 * @typedef {object} Measured
 * @property {number} set
 * @property {boolean} clean
 * @property {Record<string, number>} [fired]
 * @property {Record<string, string>} [replays] the outcome of `explore replay`, by finding
 * @property {import("./database.js").Difference[]} [database]
 */

export const REPLAYED = "showed again";

/** @param {import("./score.js").Score} score @param {Measured} measured @param {boolean} namesFaults */
export function report({ rows, unmatched }, { fired, replays, database }, namesFaults) {
  /** @param {Finding} it */
  const said = (it) => {
    const replay = replays?.[it.id] ? `; replay: ${replays[it.id]}` : "";
    return `${it.id} ${it.title} [${it.rule}] (reproduced ${it.reproduced ?? "0/0"}${replay})`;
  };
  /** @param {string} result */
  const having = (result) => rows.filter((row) => row.result === result);
  const parts = [];
  if (rows.length > 0 && namesFaults) {
    const cells = rows.map(({ fault, result, findings }) => [
      fault.id,
      fault.law,
      fired?.[fault.id] ?? "?",
      result,
      findings.map(said).join("; "),
    ]);
    parts.push(table(["fault", "law", "fired", "result", "findings"], cells));
  }
  if (rows.length > 0) {
    const unfired = having("missed").filter(({ fault }) => fired?.[fault.id] === 0).length;
    parts.push(
      `Of ${rows.length} faults: ${having("convicted").length} convicted, ${having("anomaly").length} anomaly, ` +
        `${having("missed").length} missed${fired ? ` (${unfired} never fired)` : ""}.`,
    );
  }
  const convictions = new Set(having("convicted").flatMap((row) => row.findings));
  if (replays && convictions.size > 0) {
    const replayed = [...convictions].filter(({ id }) => replays[id] === REPLAYED);
    parts.push(`${replayed.length} of ${convictions.size} convictions replayed.`);
  }
  const lines = unmatched.map((it) => `- ${said(it)} at ${it.where}`);
  parts.push([`Fails that match no fault: ${unmatched.length}`, ...lines].join("\n"));
  if (database?.length === 0) parts.push("The database holds the same rows as before.");
  else if (database) {
    const cells = database.map((it) => [it.table, it.added, it.removed, it.changed, it.columns.join(", ")]);
    parts.push(table(["table", "rows added", "removed", "changed", "in columns"], cells));
  }
  return parts.join("\n\n");
}

/** @param {string[]} head @param {(string | number)[][]} rows */
function table(head, rows) {
  return [head, head.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => String(cell).replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}
