// The reports of runs that found nothing, that did not end well, and that found very much.

import { expect, test } from "@playwright/test";
import { expectAccessible, finding, open, outlineIn } from "./reading.js";

for (const [name, verdict, reason] of [
  ["clean", "No bug found", "no untried probe is left"],
  ["blocked", "No verdict", "does not answer"],
  ["killed", "No verdict", "it was killed"],
]) {
  test(`a ${name} run says so at once`, async ({ page }) => {
    await open(page, name);
    await expect(page.locator("h1")).toHaveText(verdict);
    await expect(page.locator("#stop", { hasText: reason })).toBeInViewport({ ratio: 1 });
    await expect(page.locator(".tallies")).toContainText(
      { clean: "Pages 3 of 3", blocked: "Pages none", killed: "Forms not known" }[name],
    );
    await expectAccessible(page);
  });
}

test("a run with 1,000 findings has each with its picture", async ({ page }) => {
  await open(page, "large", "#F-1000");
  await expect(page.locator(".finding")).toHaveCount(1000);
  const picture = page.locator("#F-1000").getByAltText("With the bug");
  await expect(picture).toHaveAttribute("src", /^\.\.\//);
  await picture.scrollIntoViewIfNeeded();
  await expect.poll(() => picture.evaluate((it) => it.naturalWidth)).toBeGreaterThan(0);
});

test("a bug on a page that its step has passed has that page's picture, and its steps end there", async ({ page }) => {
  await open(page, "passing");
  const opened = await finding(page, "Area: NaN");
  expect(Math.abs((await outlineIn(opened)).top - 300)).toBeLessThan(8);
  await expect(opened.locator(".steps li").last()).toHaveText('Click the button "North"');
});
