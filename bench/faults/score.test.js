import assert from "node:assert/strict";
import { test } from "node:test";
import { appNames, loadApp } from "./app.js";
import { report } from "./report.js";
import { score, timeToHalf } from "./score.js";

/** @param {string} field @returns {import("./app.js").Fault} */
const lost = (field) => ({
  id: `${field}-lost`,
  about: "",
  law: "kept",
  request: "",
  expect: { route: "/books", field },
});
const FAULTS = [lost("price"), lost("date")];

/** @param {Partial<import("./score.js").Finding>} [changes] */
function finding(changes) {
  const said = { title: 'A book loses its "Price"', actual: "the date came back", where: "http://app.test/books/1" };
  return { id: "F-001", file: "", status: "fail", rule: "record-integrity/kept", ...said, ...changes };
}

/** @param {import("./score.js").Score} scored */
const outcome = ({ rows, unmatched }) => [...rows.map((row) => row.result), unmatched.length];

test("a finding counts for the field in its title, and for those of its other places", () => {
  assert.deepEqual(outcome(score(FAULTS, [finding()])), ["convicted", "missed", 0]);
  assert.deepEqual(outcome(score(FAULTS, [finding({ status: "anomaly" })])), ["anomaly", "missed", 0]);
  const also = [{ title: 'A book loses its "Date"' }];
  assert.deepEqual(outcome(score(FAULTS, [finding({ also })])), ["convicted", "convicted", 0]);
});

test("a fail of another rule or route, or of a fault that never fired, is unmatched", () => {
  const unmatched = ["missed", "missed", 1];
  assert.deepEqual(outcome(score(FAULTS, [finding({ rule: "record-integrity/gone" })])), unmatched);
  assert.deepEqual(outcome(score(FAULTS, [finding({ where: "http://app.test/loans" })])), unmatched);
  assert.deepEqual(outcome(score(FAULTS, [finding({ actual: "" })], { "price-lost": 0, "date-lost": 1 })), unmatched);
});

test("an exam's report has counts and unmatched fails, but names no fault", () => {
  const scored = score(FAULTS, [finding(), finding({ id: "F-002", title: "A typo", rule: "spelling/typo" })]);
  const printed = report(scored, { set: 1, clean: false }, false);
  assert.match(printed, /1 convicted, 0 anomaly, 1 missed.*F-002 A typo/s);
  assert.doesNotMatch(printed, /price|date/i);
});

test("the time to half of the faults ends with the step that convicts the half, and is none for fewer", () => {
  const steps = [1, 2, 3].map((n) => ({ n, at_ms: n * 1000 }));
  assert.equal(timeToHalf(score(FAULTS, [finding({ step: 2 })]), steps), 3000);
  assert.equal(timeToHalf(score(FAULTS, []), steps), undefined);
});

test("every pattern in the apps' files compiles", async () => {
  for (const { faults } of await Promise.all((await appNames()).map(loadApp))) {
    for (const { request, when = {}, change = [], copy = [], response, expect } of faults) {
      const inChanges = [...change, ...copy].flatMap((it) => [it.if, it.replace?.[0]]);
      for (const pattern of [
        request,
        ...Object.values(when),
        ...inChanges,
        response?.[0],
        expect.route,
        expect.field,
      ]) {
        assert.doesNotThrow(() => new RegExp(pattern ?? "", "u"));
      }
    }
  }
});
