// Two shards beside one run, each with every lens on a shop of its own.
import { exploreDemo, inTurn, json, plantedIn, scratch, stepsOf } from "../harness.js";
import { row } from "./row.js";

export async function shards() {
  const whole = await exploreDemo("all", []);
  const shares = await inTurn(2, (index) => exploreDemo("all", ["--shard", `${index + 1}/2`]));
  const merged = await json(["merge", ...shares.map((it) => it.session), "--output", scratch]);
  const [ours, theirs] = [merged, whole].map((run) => plantedIn(run.findings));
  row("planted bugs that two shards find", ours.length, "one run", theirs.length);
  const both = theirs.filter((bug) => ours.includes(bug));
  row("of one run's bugs, those that two shards find", both.length, "one run", theirs.length);
  const [first, second] = await Promise.all(shares.map(stepsOf));
  const common = first.filter((step) => second.some((it) => it.key === step.key));
  row("steps that both shards take", common.length, "the smaller shard", Math.min(first.length, second.length));
  row("steps of the larger shard", Math.max(first.length, second.length), "one run", (await stepsOf(whole)).length);
}
