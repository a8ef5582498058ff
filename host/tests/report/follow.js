// Follows the printed steps of a finding in a browser, from their words alone, as a reader does.

/** @import { Page } from "@playwright/test" */

const ROLES = { field: "textbox", "search field": "searchbox", choice: "combobox", "radio button": "radio" };

/** @param {Page} page @param {string} words such as `the button "Save" beside "Room 3"` */
function control(page, words) {
  const [, noun, name, beside, nth] = /^the (.+?) "(.*?)"(?: beside "(.*)")?(?: \(no\. (\d+) of its kind\))?$/s.exec(
    words,
  );
  const scope = beside ? page.locator("tr, li, article").filter({ hasText: beside }).last() : page;
  const byRole = scope.getByRole(ROLES[noun] ?? noun, { name });
  const found = noun === "field" ? byRole.or(scope.getByLabel(name, { exact: true })) : byRole;
  return found.filter({ visible: true }).nth(Number(nth ?? 1) - 1);
}

/**
 * @param {Page} page
 * @param {string[]} steps
 * @param {{signIn: (page: Page, url: string, user: string) => Promise<void>, moved: (url: string) => string}} app
 * @returns {Promise<Page>} the page that the last step leaves
 */
export async function follow(page, steps, { signIn, moved }) {
  const ids = [];
  const made = (url, old) => (old ? url.replace(new RegExp(`(?<=\\w/)${old}(?=[/?]|$)`), ids.at(-1)) : url);
  const elsewhere = async () => (await page.context().browser().newContext()).newPage();
  const meanings = [
    [/^Sign in at (\S+) as (.+)$/, (url, user) => signIn(page, moved(url), user)],
    [
      /^Open (\S+?)(?:, with the id of the record that you made in place of (.+))?$/,
      (url, old) => page.goto(made(moved(url), old)),
    ],
    [/^Click outside the field$/, () => page.evaluate(() => document.activeElement.blur())],
    [/^Click (.+)$/s, (it) => control(page, it).click()],
    [/^Double-click (.+)$/s, (it) => control(page, it).dblclick()],
    [/^Enter "(.*)" in (the .+)$/s, (text, it) => control(page, it).fill(text)],
    [/^Clear (.+)$/s, (it) => control(page, it).clear()],
    [/^Choose "(.*)" in (the .+)$/s, (label, it) => control(page, it).selectOption({ label })],
    [/^(Tick|Untick) (.+)$/s, (verb, it) => control(page, it).setChecked(verb === "Tick")],
    [/^Press (\S+) in (.+)$/s, (key, it) => control(page, it).press(key)],
    [/^Reload the page$/, () => page.reload()],
    [/^Go back$/, () => page.goBack()],
    [/^Make the window as narrow as a phone's$/, () => page.setViewportSize({ width: 375, height: 667 })],
    [
      /^Open the same address in a (?:private window, signed out|window where you are signed in as (.+))$/,
      async (user) => {
        const url = page.url();
        page = await elsewhere();
        if (user) await signIn(page, new URL("/", url).href, user);
        await page.goto(url);
      },
    ],
  ];
  for (const step of steps) {
    const [pattern, act] = meanings.find(([pattern]) => pattern.test(step)) ?? [];
    if (!pattern) throw new Error(`a reader cannot follow: ${step}`);
    const before = page.url();
    await act(...pattern.exec(step).slice(1));
    await page.waitForLoadState("networkidle");
    await page.waitForTimeout(250);
    if (!step.startsWith("Open") && page.url() !== before) ids.push(...(page.url().match(/(?<=\/)\d+(?=\/|$)/g) ?? []));
  }
  return page;
}
