// The time until the report of a run with 1,000 findings is drawn and takes a click.
import { execFileSync } from "node:child_process";
import { copyFile, readFile, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { EXPLORE, explore, inTurn, median, timed } from "../harness.js";
import { CHROMIUM } from "./chromium.js";
import { row } from "./row.js";

const FINDINGS = 1000;

/** Copies of the demo's findings and their pictures fill a session up. */
async function largeSession() {
  const { session, evidence } = await explore(["demo"]);
  const files = await readdir(join(session, "findings"));
  const pictures = (await readdir(evidence)).filter((name) => name.endsWith(".png"));
  for (let index = files.length; index < FINDINGS; index++) {
    const file = files[index % files.length];
    const [old, id] = [file.slice(0, 5), `F-${String(index + 1).padStart(3, "0")}`];
    const text = await readFile(join(session, "findings", file), "utf8");
    await writeFile(join(session, "findings", `${id}.yaml`), text.replaceAll(old, id));
    for (const name of pictures.filter((it) => it.startsWith(old)))
      await copyFile(join(evidence, name), join(evidence, name.replace(old, id)));
  }
  execFileSync(EXPLORE, ["report", session]);
  return session;
}

export async function report() {
  const address = pathToFileURL(join(await largeSession(), "report.html")).href;
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  const times = await inTurn(5, async () => {
    const page = await browser.newPage();
    return timed(async () => {
      await page.goto(address);
      await page.locator(".finding summary").first().click();
    }).finally(() => page.close());
  });
  await browser.close();
  row(`ms to open a report with ${FINDINGS} findings`, median(times), "the aim", 2000);
}
