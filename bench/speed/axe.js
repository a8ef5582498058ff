// What axe-core would add to a run, if it read each address that the run opened once.
import { createRequire } from "node:module";
import { chromium } from "@playwright/test";
import { stepsOf, timed, withDemo } from "../harness.js";
import { CHROMIUM } from "./chromium.js";
import { row } from "./row.js";
import { exploreUntil } from "./tools.js";

const AXE = createRequire(import.meta.url).resolve("axe-core/axe.min.js");

/** @param {string} url */
async function measure(url) {
  const steps = await stepsOf(await exploreUntil("60s", url));
  const paths = new Map(steps.filter((it) => it.ends_at).map((it) => [new URL(it.ends_at).pathname, it.ends_at]));
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  const page = await browser.newPage({ bypassCSP: true });
  let ms = 0;
  for (const address of paths.values()) {
    const isOpen = await page.goto(address, { waitUntil: "networkidle" }).then(Boolean, () => false);
    if (!isOpen) continue;
    ms += await timed(async () => {
      await page.addScriptTag({ path: AXE });
      await page.evaluate(`axe.run({ resultTypes: ["violations"] }).then((it) => it.violations.length)`);
    });
  }
  await browser.close();
  row(`s of axe-core on ${paths.size} pages, ${url}`, ms / 1000, "the run", steps[steps.length - 1].at_ms / 1000);
}

/** @param {string[]} urls apps beside the demo */
export async function axe(urls) {
  await withDemo("none", measure);
  for (const url of urls) await measure(url);
}
