// What a fault can do to one field of a request.

/**
 * @typedef {object} Change
 * @property {string} field its name, in which `*` stands for anything
 * @property {string} [if] a pattern that its value must match; an absent field counts as empty
 * @property {true} [drop]
 * @property {string | number} [set]
 * @property {[string, string]} [replace] a pattern, and what replaces each match
 * @property {number} [truncate] the most characters to keep
 * @property {number} [add] added to a number, or as days to a date
 * @property {true} [first] keeps only the first of several values
 * @property {string} [swap] the field to change places with
 * @property {true} [ignore] sends the stored value instead, for apps that would clear a field that is left out
 */
/** @typedef {import("./fields.js").Fields} Fields */

export const OPERATIONS = ["drop", "set", "replace", "truncate", "add", "first", "swap", "ignore"];

/**
 * @param {Change[]} changes @param {Fields} fields
 * @param {() => Promise<string>} storedForm the HTML of the form as the app would show it now
 * @returns {Promise<boolean>} whether any value is now different
 */
export async function applyChanges(changes, fields, storedForm) {
  let changed = false;
  for (const change of changes) {
    for (const name of namesLike(change.field, fields)) {
      const before = fields.get(name);
      if (change.if !== undefined && !new RegExp(change.if, "su").test(before.join())) continue;
      let after;
      if (change.ignore) after = valuesInForm(await storedForm(), name) ?? before;
      else after = change.swap ? fields.get(change.swap) : altered(change, before);
      if (JSON.stringify(after) === JSON.stringify(before)) continue;
      fields.set(name, after);
      if (change.swap) fields.set(change.swap, before);
      changed = true;
    }
  }
  return changed;
}

/** @param {string} glob @param {Fields} fields */
function namesLike(glob, fields) {
  if (!glob.includes("*")) return [glob];
  const pattern = new RegExp(`^${glob.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`);
  return fields.names().filter((name) => pattern.test(name));
}

/** @param {Change} change @param {string[]} values */
function altered({ set, replace, truncate, add, first }, values) {
  if (set !== undefined) return [String(set)];
  if (replace) return values.map((value) => value.replace(new RegExp(replace[0], "gsu"), replace[1]));
  if (truncate !== undefined) return values.map((value) => [...value].slice(0, truncate).join(""));
  if (add !== undefined) return values.map((value) => plus(value, add));
  return first ? values.slice(0, 1) : [];
}

/** @param {string} value @param {number} amount */
function plus(value, amount) {
  if (/^-?\d+(\.\d+)?$/.test(value)) return (Number(value) + amount).toFixed(value.split(".")[1]?.length ?? 0);
  const day = new Date(/^\d{4}-\d\d-\d\d/.exec(value)?.[0] ?? NaN);
  day.setUTCDate(day.getUTCDate() + amount);
  return Number.isNaN(day.getTime()) ? value : day.toISOString().slice(0, 10) + value.slice(10);
}

/** What an untouched input or text area would send. @param {string} html @param {string} name */
function valuesInForm(html, name) {
  for (const [tag, text] of html.matchAll(/<input\b[^>]*>|<textarea\b[^>]*>\r?\n?(.*?)<\/textarea>/gs)) {
    if (/\sname="([^"]*)"/.exec(tag)?.[1] !== name) continue;
    const value = text ?? /\svalue="([^"]*)"/.exec(tag)?.[1];
    if (/\stype="checkbox"/.test(tag)) return /\schecked\b/.test(tag) ? [value ?? "on"] : [];
    return [unescaped(value ?? "")];
  }
  return undefined;
}

/** @type {Record<string, string>} */
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"' };

/** @param {string} html */
function unescaped(html) {
  return html.replace(/&(?:#(x[\da-f]+|\d+)|(\w+));/gi, (whole, code, name) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name] ?? whole),
  );
}
