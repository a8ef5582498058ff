// The records and their fields are described in .explore/wit/. Names there are kebab-case, and camelCase here.

/** @import { Element } from "explore:plugin/types@1.1.0" */

/** @type {typeof import("explore:plugin/lens@1.1.0")} */
export const lens = {
  describe: () => [
    {
      id: "my-plugin",
      kind: "tour",
      version: "0.1.0",
      assumption: "what is far down a page gets as much care as its top",
      byDefault: true,
      keywords: [],
      companions: [],
      oracles: [],
      expects: [],
      extra: [],
    },
  ],

  // Called on every page. The host drops the probes that are out of bounds or already tried.
  propose(id, page) {
    const controls = page.controls(undefined).filter(isWorthClicking);
    return controls.map((control, position) => ({
      summary: `click "${control.label}"`,
      reason: `"${control.label}" is control ${position + 1} of ${controls.length}`,
      cites: Uint32Array.of(control.id),
      variantName: "",
      oncePer: "app",
      intent: "use",
      priority: (position + 1) / controls.length,
      topics: [],
      actions: [{ kind: "click", target: control.id, value: "", extra: [] }],
      expectations: [],
      extra: [],
    }));
  },

  // Called only for a probe with a `followUp`, which looks at the page between its actions.
  advance: () => ({ tag: "done", val: [] }),
};

/** @param {Element} control */
function isWorthClicking({ states, topics }) {
  return !(states.field || states.disabled || states.readOnly || states.covered || topics.includes("sign-out"));
}
