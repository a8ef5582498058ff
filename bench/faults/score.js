// Matches a session's findings to the faults that were planted.
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "yaml";
import { RULES } from "./app.js";

/** @typedef {import("./app.js").Fault} Fault */
/** @typedef {{title: string, where?: string}} Place */
/** @typedef {Place & {id: string, file: string, status: string, rule: string, step?: number, reproduced?: string, expected?: string, actual?: string, facts?: string[], also?: Place[], repro?: {do: string, value?: string}[]}} Finding */
/** @typedef {{fault: Fault, result: "convicted" | "anomaly" | "missed", findings: Finding[]}} Row */
/** @typedef {{rows: Row[], unmatched: Finding[]}} Score */

/** It stands as the rule of a change, which may come of any fault. */
const CHANGE = "change";

/** @param {string} session @returns {Promise<Finding[]>} */
export async function findingsOf(session) {
  if (!(await readdir(session)).includes("findings")) return [];
  const files = (await readdir(join(session, "findings"))).sort().map((name) => join(session, "findings", name));
  return Promise.all(files.map(async (file) => ({ ...parse(await readFile(file, "utf8")), file })));
}

/** Of a comparison, its regressions and changes, which all count as reported. @param {string} session @returns {Promise<Finding[]>} */
export async function entriesOf(session) {
  const [findings, file] = [await findingsOf(session), join(session, "comparison.yaml")];
  if (!existsSync(file)) return findings;
  /** @type {{regressions: string[], changes: (Place & {id: string, base: string, head: string, actions: string[]})[]}} */
  const { regressions, changes } = parse(await readFile(file, "utf8"));
  const asFindings = changes.map((it) => ({
    ...it,
    file,
    rule: CHANGE,
    expected: it.base,
    actual: it.head,
    facts: it.actions,
  }));
  return [...findings.filter(({ id }) => regressions.includes(id)), ...asFindings].map((it) => ({
    ...it,
    status: "fail",
  }));
}

/** A fault that is known not to have fired explains nothing. @param {Fault[]} faults @param {Finding[]} findings @param {Record<string, number>} [fired] @returns {Score} */
export function score(faults, findings, fired) {
  const active = faults.filter(({ id }) => fired?.[id] !== 0);
  const matches = findings.map((finding) => ({
    finding,
    faults: [finding, ...(finding.also ?? [])].flatMap((place) => closest(active, finding, place)),
  }));
  const rows = faults.map((fault) => {
    const about = matches.filter((it) => it.faults.includes(fault)).map((it) => it.finding);
    const [fails, anomalies] = ["fail", "anomaly"].map((status) => about.filter((it) => it.status === status));
    /** @type {Row["result"]} */
    const result = fails.length > 0 ? "convicted" : anomalies.length > 0 ? "anomaly" : "missed";
    return { fault, result, findings: fails.length > 0 ? fails : anomalies };
  });
  const unmatched = matches.filter((it) => it.finding.status === "fail" && it.faults.length === 0);
  return { rows, unmatched: unmatched.map((it) => it.finding) };
}

/**
 * The milliseconds from the start to the end of the step that convicted half of the faults, if one did.
 * @param {Score} score @param {{n: number, at_ms: number}[]} steps
 */
export function timeToHalf({ rows }, steps) {
  const convicted = rows.filter((row) => row.result === "convicted");
  const firsts = convicted.map((row) => Math.min(...row.findings.map((it) => it.step ?? 0)));
  const step = firsts.sort((first, second) => first - second)[Math.ceil(rows.length / 2) - 1];
  return step === undefined ? undefined : (steps.find((it) => it.n > step) ?? steps.at(-1))?.at_ms;
}

/** Only the best fit counts, so that a passing mention of a field convicts no second fault. @param {Fault[]} faults @param {Finding} finding @param {Place} place */
function closest(faults, finding, place) {
  const fits = faults.map((fault) => fit(fault, finding, place));
  return faults.filter((_, index) => fits[index] > 0 && fits[index] === Math.max(...fits));
}

/** 0 for no match. @param {Fault} fault @param {Finding} finding @param {Place} place */
function fit({ law, expect }, finding, place) {
  if (![CHANGE, ...RULES[law], ...(expect.rules ?? [])].includes(finding.rule)) return 0;
  const where = place.where ?? finding.where;
  const own = place === finding;
  const lastOpened = finding.repro?.findLast((action) => action.do === "navigate")?.value;
  const route = closeness(expect.route, [where], [place.title, ...(own ? [lastOpened, ...(finding.facts ?? [])] : [])]);
  const field = closeness(
    expect.field ?? "",
    [place.title],
    [where, ...(own ? [finding.expected, finding.actual] : [])],
  );
  return route * field;
}

/** @param {string} pattern @param {(string | undefined)[]} near @param {(string | undefined)[]} far */
function closeness(pattern, near, far) {
  /** @param {string | undefined} text */
  const matches = (text) => text !== undefined && new RegExp(pattern, "iu").test(text);
  return near.some(matches) ? 2 : Number(far.some(matches));
}
