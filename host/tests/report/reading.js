// What the tests of the report share.

import { execSync } from "node:child_process";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";

const sessions = JSON.parse(process.env.SESSIONS);
const AXE = createRequire(import.meta.url).resolve("axe-core/axe.min.js");

export const open = (page, name, hash = "") => page.goto(pathToFileURL(`${sessions[name]}/report.html`) + hash);

/** Opens the first finding whose summary has a text. */
export async function finding(page, text) {
  const found = page
    .locator(".finding")
    .filter({ has: page.locator("summary", { hasText: text }) })
    .first();
  await found.locator("summary").click();
  return found;
}

/** Returns the exit code of a command that is pasted into a shell. */
export function paste(command, variables) {
  try {
    execSync(command, { cwd: process.env.WORKSPACE, env: { ...process.env, ...variables }, stdio: "pipe" });
    return 0;
  } catch (error) {
    return error.status;
  }
}

export async function expectNoSideScroll(page) {
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
    page.viewportSize().width,
  );
}

/** With every part of the page open, in both colour schemes. */
export async function expectAccessible(page) {
  await page.addScriptTag({ path: AXE });
  await page.evaluate(() => document.querySelectorAll("details").forEach((it) => (it.open = true)));
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
    expect(violations.map((it) => `${colorScheme}: ${it.id} at ${it.nodes[0].html}`)).toEqual([]);
  }
  await expectNoSideScroll(page);
}

/** The first and the last row of pixels in which a finding's picture has the outline of its element. */
export function outlineIn(finding) {
  return finding.getByAltText("With the bug").evaluate(async ({ src }) => {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const pixels = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
    const OUTLINE = 0xff481de1;
    const [first, last] = [pixels.indexOf(OUTLINE), pixels.lastIndexOf(OUTLINE)];
    return { top: Math.floor(first / image.width), bottom: Math.floor(last / image.width) };
  });
}
