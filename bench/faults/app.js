// Reads an app's file of faults. docs/benchmarks.md describes its keys.
import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { parse } from "yaml";
import { OPERATIONS } from "./changes.js";

/** @typedef {import("./changes.js").Change} Change */
/** @typedef {{after: string, html: string}} Notice */
/** @typedef {{status: number, location?: string, json?: unknown, text?: string, notice?: Notice}} Answer */
/**
 * @typedef {object} Fault
 * @property {string} id
 * @property {string} about what a person sees
 * @property {string} law
 * @property {number} [set] 1 by default
 * @property {string} request a pattern for the whole of `METHOD /path`
 * @property {Record<string, string>} [when] a pattern for each of some fields of the body or the query
 * @property {Change[]} [change] made to the body, or to the query of a request that has none
 * @property {Change[]} [copy] a copy with these changes is sent first
 * @property {Answer} [answer] given instead of asking the app
 * @property {[string, string]} [response] a pattern in the app's answer, and what replaces each match
 * @property {{route: string, field?: string, rules?: string[]}} expect
 */
/** @typedef {{app: string, version: string, use: "practice" | "exam", url: string, faults: Fault[]}} App */

// A value that is wrong breaks several laws at once, and which one is named depends on the step that shows it.
const WRONG_VALUE = [
  ...["kept", "kept-at-the-edges", "views-agree", "nothing-else-moves"].map((law) => `record-integrity/${law}`),
  ...["round-trip/saved", "round-trip/stored", "round-trip/labels", "round-trip/literal", "api-ui/swapped-values"],
];

/** The rules that may convict a fault of each law. @type {Record<string, string[]>} */
export const RULES = {
  "made-once": ["record-integrity/made-once", "user-expectation/once"],
  kept: WRONG_VALUE,
  "kept-at-the-edges": WRONG_VALUE,
  "views-agree": [...WRONG_VALUE, "cross-view/name", "cross-view/price"],
  "nothing-else-moves": WRONG_VALUE,
  "refused-means-unchanged": ["record-integrity/refused-means-unchanged", "user-expectation/unwritten"],
  gone: ["record-integrity/gone", "user-expectation/removed"],
  found: ["record-integrity/found", "sort-filter/state", "sort-filter/category"],
  ordered: ["record-integrity/ordered", "sort-filter/order", "sort-filter/column"],
  paged: ["record-integrity/paged", "pagination/no-repeats", "pagination/total"],
  sensible: ["record-integrity/sensible", "http-error/server-error"],
};

const FOLDER = join(import.meta.dirname, "apps");

export async function appNames() {
  return (await readdir(FOLDER)).map((file) => basename(file, ".yaml"));
}

/** @param {string} name of a file in apps/, or the path of a YAML file @returns {Promise<App>} */
export async function loadApp(name) {
  const names = await appNames();
  if (!names.includes(name) && !name.endsWith(".yaml")) {
    throw new Error(`There are no faults for "${name}". Name a .yaml file, or one of ${names.join(", ")}.`);
  }
  /** @type {App} */
  const app = parse(await readFile(names.includes(name) ? join(FOLDER, `${name}.yaml`) : name, "utf8"));
  for (const fault of app.faults) {
    const problem = app.faults.find(({ id }) => id === fault.id) === fault ? problemOf(fault) : "an id of its own";
    if (problem) throw new Error(`The fault "${fault.id}" of ${name} needs ${problem}.`);
  }
  return app;
}

/** @param {Fault} fault */
function problemOf({ law, request, change, copy, answer, response, expect }) {
  if (!(law in RULES)) return `a law out of ${Object.keys(RULES).join(", ")}`;
  if (!request || !expect?.route) return "a request and an expect.route";
  if (!(change || copy || answer || response)) return "a change, a copy, an answer or a response";
  const sound = [...(change ?? []), ...(copy ?? [])].every(
    (it) => it.field && OPERATIONS.filter((operation) => operation in it).length === 1,
  );
  return sound ? undefined : `in each change a field and one of ${OPERATIONS.join(", ")}`;
}
