// Write heuristics, tours and oracles for explore: call `heuristic`, `tour` or `oracle` once for each.
//
// A plugin is pure. It reads a `Page` or a `Step`, returns probes or verdicts, and keeps nothing between calls.

export * as run from "explore:plugin/run@1.1.0";
export * as act from "./actions.js";
export { heuristic, Priority, tour, type Lens, type Probe } from "./lens.js";
export { Judgement, oracle, Strength, type Oracle, type Verdict } from "./oracle.js";
export { Element, Page, type Answer, type Fact, type Form } from "./page.js";
export * as records from "./records.js";
export { Script } from "./script.js";
export { Step, type Claim, type Expectation, type Notice, type Turn } from "./step.js";
export * from "./text.js";
