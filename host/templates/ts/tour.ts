import { act, tour } from "explore-sdk";

tour({
  id: "my-plugin",
  assumption: "what is far down a page gets as much care as its top",

  // Called on every page. The host drops the probes that are out of bounds or already tried.
  propose(page) {
    const controls = page.usableControls().filter((it) => !it.states.field && !it.isAbout("sign-out"));
    return controls.map((target, position) => ({
      target,
      summary: `click "${target.label}"`,
      reason: `"${target.label}" is control ${position + 1} of ${controls.length}`,
      actions: [act.click(target)],
      oncePer: "app",
      // A level such as `Priority.HIGH` would do here too.
      priority: (position + 1) / controls.length,
    }));
  },
});
