// The records and their fields are described in .explore/wit/. Names there are kebab-case, and camelCase here.

/** @import { Observation } from "explore:plugin/page@1.1.0" */

/** @type {typeof import("explore:plugin/lens@1.1.0")} */
export const lens = {
  describe: () => [
    {
      id: "my-plugin",
      kind: "heuristic",
      version: "0.1.0",
      assumption: "nobody reloads a page",
      byDefault: true,
      keywords: [],
      // `feature` walks the app, which brings this heuristic to new pages.
      companions: ["feature"],
      oracles: [],
      expects: ["shows"],
      extra: [],
    },
  ],

  // Called on every page. The host drops the probes that are out of bounds or already tried.
  propose(id, page) {
    const body = page.element(0);
    if (!body) return [];
    return [
      {
        summary: "reload the page",
        reason: `"${page.title()}" has not been reloaded yet`,
        cites: Uint32Array.of(body.id),
        variantName: "reload",
        oncePer: "route",
        intent: "use",
        priority: 0.9,
        topics: [],
        actions: [{ kind: "reload", value: "", extra: [] }],
        expectations: [],
        followUp: "compare",
        extra: [],
      },
    ];
  },

  // Called once the actions of a probe with a `followUp` are done. No variable survives from one call to the next.
  advance(id, followUp, soFar) {
    const before = soFar.page(0);
    const heading = before && headingOf(before);
    if (!heading) return { tag: "give-up", val: "the page has no heading to look for" };
    const description = "a reload shows the same page";
    // An app may have a reason to break a convention, so a breach is weaker evidence.
    return {
      tag: "done",
      val: [{ kind: "shows", description, since: 0, value: heading, extra: [["basis", "convention"]] }],
    };
  },
};

/** The text of the highest-ranking visible heading outside the banner. @param {Observation} page */
function headingOf(page) {
  const headings = ["h1", "h2", "h3"].flatMap((tag) => page.select(tag, undefined));
  return headings.find((it) => it.states.visible && it.region !== "banner" && it.text)?.text;
}
