// Connects what the plugin has defined to the component's exports.

import { reportPanic } from "explore:plugin/host@1.1.0";
import { describeLens, lenses, probeToWit } from "./lens.js";
import { describeOracle, Judgement, oracles } from "./oracle.js";
import { Page } from "./page.js";
import { Script } from "./script.js";
import { read } from "./settings.js";
import { Step } from "./step.js";

/** For each line of the bundle that the plugin's author wrote, where that is. `bundle.js` defines it. */
declare const SOURCE_LINES: Record<string, string>;

/** An exception would otherwise be a trap that names a line of the bundle. */
function traced<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    const frames = [...String(error instanceof Error && error.stack).matchAll(/:(\d+):\d+$/gm)];
    const place = frames.map(([, line]) => SOURCE_LINES[line]).find(Boolean);
    reportPanic(`${String(error)}${place ? ` at ${place}` : ""}`);
    throw error;
  }
}

/** The host asks only for what was described. */
const named = <T extends { id: string }>(all: T[], id: string) => all.filter((it) => it.id === id)[0];

export const lens: typeof import("explore:plugin/lens@1.1.0") = {
  describe: () => lenses.map(describeLens),
  propose: (id, page) =>
    traced(() => {
      const lens = named(lenses, id);
      return lens.propose(new Page(page), read(lens.settings)).map(probeToWit);
    }),
  advance: (id, followUp, soFar) =>
    traced(() => {
      const lens = named(lenses, id);
      return Script.run(new Step(soFar), followUp, (script) =>
        lens.script ? lens.script(script, read(lens.settings)) : script.giveUp("this lens has no script"),
      );
    }),
};

export const oracle: typeof import("explore:plugin/oracle@1.1.0") = {
  describe: () => oracles.map(describeOracle),
  judge: (id, step) =>
    traced(() => {
      const oracle = named(oracles, id);
      const judgement = new Judgement(oracle.rules);
      oracle.judge(new Step(step), judgement, read(oracle.settings));
      return judgement.result;
    }),
  conclude: (id) =>
    traced(() => {
      const oracle = named(oracles, id);
      const judgement = new Judgement(oracle.rules);
      oracle.conclude?.(judgement, read(oracle.settings));
      return judgement.result;
    }),
};

export const settings: typeof import("explore:plugin/settings@1.1.0") = {
  check(id) {
    try {
      for (const it of [...lenses, ...oracles]) if (it.id === id) read(it.settings);
    } catch (error) {
      // The bindings return what is thrown as the error of the result, unless it is an `Error`.
      throw (error as Error).message;
    }
  },
};
