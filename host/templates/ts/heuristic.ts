import { act, heuristic, Priority } from "explore-sdk";

heuristic({
  id: "my-plugin",
  assumption: "nobody reloads a page",
  // `feature` walks the app, which brings this heuristic to new pages.
  companions: ["feature"],
  expects: ["shows"],

  // Called on every page. The host drops the probes that are out of bounds or already tried.
  propose(page) {
    const reason = `"${page.title}" has not been reloaded yet`;
    return [{ summary: "reload the page", reason, script: "reload", priority: Priority.VERY_HIGH }];
  },

  // Carries a probe out. Each action returns the page at its end state.
  script(script) {
    const heading = script.page.heading ?? script.giveUp("the page has no heading to look for");
    script.act(act.reload());
    script.expect({ kind: "shows", value: heading, description: "a reload shows the same page", byConvention: true });
  },
});
