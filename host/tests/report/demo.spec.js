// A developer's first questions, on the reports of two runs of the demo shop.

import { expect, test } from "@playwright/test";
import { follow } from "./follow.js";
import { expectAccessible, expectNoSideScroll, finding, open, outlineIn, paste } from "./reading.js";

const ACCOUNTS = JSON.parse(process.env.ACCOUNTS);
const shown = (page) => page.locator(".finding:visible");

test("how much was tested shows with no scrolling", async ({ page }) => {
  await open(page, "short");
  for (const tally of [
    /Scope \d of 6 reached/,
    /Pages \d+ of \d+ opened/,
    /Forms \d+ of \d+ sent/,
    /record \d+ of \d+/,
  ]) {
    await expect(page.locator(".tallies li", { hasText: tally })).toBeInViewport({ ratio: 1 });
  }
  await expect(page.locator("#stop")).toBeInViewport({ ratio: 1 });
});

test("pages that were seen and not opened are listed, and those that were opened are not", async ({ page }) => {
  await open(page, "short");
  const unopened = await page.locator("#untested-pages li b").allTextContents();
  expect(unopened).toContain("/about");
  expect(unopened).not.toContain("/login");
  await expect(page.locator("#map li", { hasText: "/login" })).toContainText(/opened on the way|[1-9]\d* step/);
});

test("the steps of a wrong total on an order work on a fresh app", async ({ page, browser }, { project }) => {
  await open(page, "short");
  const steps = await (
    await finding(page, /does not add up\s+on \/orders\//)
  )
    .locator(".steps li > span")
    .allTextContents();
  const moved = (url) => url.replace(/^http:\/\/[^/]+\//, JSON.parse(process.env.FRESH)[project.name]);
  const signIn = async (tab, url, user) => {
    await tab.goto(`${url}login`);
    await tab.getByLabel("Email").fill(user);
    await tab.getByLabel("Password").fill(ACCOUNTS[user]);
    await tab.keyboard.press("Enter");
    await expect(tab.getByText("Sign out")).toBeVisible();
  };
  const last = await follow(await browser.newPage(), steps, { signIn, moved });
  expect(last.url()).toMatch(/\/orders\/\d+$/);
  const text = await last.locator("main").innerText();
  const amount = (label) => Number(new RegExp(`${label}\\s+\\$([\\d.]+)`).exec(text)[1]);
  expect(text).toMatch(/Shipping\s+Free/);
  expect(amount("\\bTotal")).toBeGreaterThan(amount("Subtotal"));
});

test("no step names a count that will differ, and no word of the tool reaches the reader", async ({ page }) => {
  for (const name of ["short", "wide"]) {
    await open(page, name);
    const text = await page.locator("main").textContent();
    expect(text).not.toMatch(/`(as|other|anonymous)`|\bbecome (other|anonymous)|\bblur\b/);
    expect(await page.locator(".steps").allTextContents()).not.toContainEqual(expect.stringMatching(/"Cart \d/));
  }
  await open(page, "short");
  await expect(page.locator(".steps li", { hasText: 'Click the link "Cart"' }).first()).toBeAttached();
});

test("a picture shows the page of the bug, with its text marked", async ({ page, browser }) => {
  await open(page, "wide");
  const opened = await finding(page, "Total: $NaN");
  const live = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await live.goto(`${process.env.DEMO}cart`);
  const box = await live.getByText("Total: $NaN").boundingBox();
  const outline = await outlineIn(opened);
  expect(Math.abs(outline.top - box.y)).toBeLessThan(8);
  expect(Math.abs(outline.bottom - box.y - box.height)).toBeLessThan(8);
});

test("a server error shows the input that caused it, whole and last", async ({ page }) => {
  await open(page, "wide");
  const last = (await finding(page, "500 on POST /api/messages")).locator(".steps.last li").last();
  const body = JSON.parse(await last.locator("pre").textContent());
  const wrong = Object.keys(body).filter((key) => typeof body[key] !== "string");
  expect(wrong).toHaveLength(1);
  await expect(page.locator(".finding[open] li", { hasText: "it was sent with" })).toContainText(`"${wrong[0]}":`);
  const answer = await page.request.post(`${process.env.DEMO}api/messages`, { data: body });
  expect(answer.status()).toBe(500);
});

test("the access table names its users, and marks and links each leak", async ({ page }) => {
  await open(page, "wide");
  const row = page.locator("#findings tbody tr", { hasText: "GET /api/orders/{id}" }).first();
  const [owner, other] = Object.keys(ACCOUNTS).map((user) => row.locator(`td[data-label="${user}"]`));
  await expect(owner).toHaveText("allowed");
  await other.scrollIntoViewIfNeeded();
  await expect(other.getByRole("link")).toBeInViewport({ ratio: 1 });
  await expectNoSideScroll(page);
  await other.getByRole("link", { name: /^LEAK/ }).click();
  await expect(page.locator(".finding[open] summary")).toContainText("can read GET /api/orders/{id}");
});

test("the map has each finding on its own page or endpoint", async ({ page }) => {
  await open(page, "wide");
  const places = await page
    .locator(".finding", { hasNotText: "across the app" })
    .evaluateAll((all) =>
      all.map((it) => [it.id, /on (\/[^\s,?]*)/.exec(it.querySelector(".title .quiet").textContent)[1]]),
    );
  expect(places.map(([, path]) => path)).toContain("/api/messages");
  for (const [id, path] of places) {
    await expect(page.locator("#map li", { hasText: id }).locator("b")).toHaveText(path.replace(/\/\d+/g, "/{id}"));
  }
});

test("a replay command runs with what the page says that it needs", async ({ page }) => {
  await open(page, "short");
  const replay = (await finding(page, "A line total shows")).locator(".replay");
  await expect(replay).toContainText(/explore demo --serve --bugs \S+ --port \d+/);
  const [, name, secret, user] = /Set (\w+) and (\w+) for (\S+)\.\s/.exec(await replay.textContent());
  const command = `${await replay.locator(".command").textContent()} --url ${process.env.DEMO}`;
  expect(paste(command, { [name]: user, [secret]: ACCOUNTS[user] })).toBe(1);
});

test("counts follow the filter, its words match apart, and it says when nothing matches", async ({ page }) => {
  await open(page, "wide");
  const [filter, count] = [page.getByRole("searchbox"), page.locator("nav a b").first()];
  const all = await shown(page).count();
  for (const [words, title] of [
    ["total", /total/i],
    ["server 500", /Server error 500/],
  ]) {
    await filter.fill(words);
    const left = await shown(page).count();
    expect(left).toBeLessThan(all);
    await expect(shown(page).first().locator("summary")).toContainText(title);
    await expect(count).toHaveText(String(left));
  }
  await filter.fill("zzz");
  await expect(count).toHaveText("0");
  await expect(page.locator("#findings").getByText("Nothing matches")).toBeVisible();
});

test("a picture grows, gives way to Escape, and does not swallow the next click", async ({ page, hasTouch }) => {
  await open(page, "short");
  const opened = await finding(page, "A line total shows");
  const picture = opened.getByAltText("With the bug");
  const [press, width] = [
    () => (hasTouch ? picture.tap() : picture.click()),
    async () => (await picture.boundingBox()).width,
  ];
  await picture.scrollIntoViewIfNeeded();
  await picture.evaluate((it) => it.decode());
  const small = await width();
  await press();
  expect(await width()).toBeGreaterThan(small * 1.8);
  await expectNoSideScroll(page);
  await page.keyboard.press("Escape");
  expect(await width()).toBe(small);
  await press();
  await opened.getByRole("link", { name: /^step \d+$/ }).click();
  await expect(page.locator(".timeline li:target")).toBeInViewport();
});

test("a link opens a finding that was closed or filtered out", async ({ page }) => {
  await open(page, "short", "#F-001");
  const [first, link] = [page.locator("#F-001"), page.locator('#map a[href="#F-001"]')];
  await first.locator("summary").click();
  await link.click();
  await expect(first).toHaveAttribute("open");
  await page.getByRole("checkbox", { name: await first.getAttribute("data-status") }).uncheck();
  await expect(first).toBeHidden();
  await link.click();
  await expect(first.locator("summary")).toBeInViewport();
});

test("findings are told apart, are in the order of harm, and their factors add up", async ({ page }) => {
  await open(page, "short");
  const titles = await page.locator(".finding .title").allTextContents();
  expect(new Set(titles).size).toBe(titles.length);
  const place = (text) => titles.findIndex((it) => it.includes(text));
  const order = ["can read", "does not add up", "has no label"].map(place);
  expect(order.toSorted((one, other) => one - other)).toEqual(order.filter((it) => it >= 0));
  for (const it of await page.locator(".finding").all()) {
    const sum = (await it.locator(".factors span").allTextContents()).reduce((sum, text) => sum + Number(text), 0);
    await expect(it.locator("h4", { hasText: "Confidence" })).toHaveText(`Confidence ${sum}%`);
  }
  const ids = await page.locator(".timeline .hit .chip").allTextContents();
  expect(new Set(ids).size).toBe(ids.length);
  expect(await page.locator(".timeline .hit").count()).toBeLessThanOrEqual(ids.length);
});

test("axe finds nothing", async ({ page }) => {
  await open(page, "wide");
  await expectAccessible(page);
});
