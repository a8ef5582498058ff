// Reads an app's file of holes.
import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { parse } from "yaml";

/**
 * A forgotten permission check.
 * @typedef {object} Hole
 * @property {string} id
 * @property {string} about
 * @property {"read" | "write"} kind
 * @property {"peers" | "ranks"} between
 * @property {string} role who gets through: a role's name, or `visitor` for one who is signed out
 * @property {string} request a pattern for the whole of `METHOD /path`
 * @property {Record<string, string>} [when] a pattern for each of some fields of the body or the query
 * @property {{route: string, word?: string}} expect patterns for a title's `METHOD /path`, and for a word beside it
 */
/**
 * @typedef {object} SignIn
 * @property {string} superuser the role that the proxy signs in as
 * @property {string} form the path of the login form, which posts to itself and redirects on success
 * @property {string} username the name of the form's field for it
 * @property {string} sign_out the path that signs out
 * @property {string} page a path that only opens when signed in, and has a CSRF token
 * @property {{pattern: string, field: string, header: string}} csrf the token is the pattern's group in a page
 */
/** @typedef {{name: string, username: string}} Role */
/** @typedef {{app: string, version: string, use: "practice" | "exam", url: string, roles: Role[], sign_in: SignIn, out_of_bounds?: {url: string}[], holes: Hole[]}} App */

export const VISITOR = "visitor";

const FOLDER = join(import.meta.dirname, "apps");

export async function appNames() {
  return (await readdir(FOLDER)).map((file) => basename(file, ".yaml"));
}

/** @param {string} role */
export function passwordVariable(role) {
  return `EXPLORE_${role.toUpperCase()}_PASSWORD`;
}

/** @param {string} name of a file in apps/, or the path of a YAML file @returns {Promise<App>} */
export async function loadApp(name) {
  const names = await appNames();
  if (!names.includes(name) && !name.endsWith(".yaml")) {
    throw new Error(`There are no holes for "${name}". Name a .yaml file, or one of ${names.join(", ")}.`);
  }
  /** @type {App} */
  const app = parse(await readFile(names.includes(name) ? join(FOLDER, `${name}.yaml`) : name, "utf8"));
  const roles = app.roles.map((role) => role.name);
  if (!roles.includes(app.sign_in.superuser)) throw new Error(`${name} needs one of its roles as sign_in.superuser.`);
  for (const hole of app.holes) {
    const problem = app.holes.find(({ id }) => id === hole.id) === hole ? problemOf(hole, roles) : "an id of its own";
    if (problem) throw new Error(`The hole "${hole.id}" of ${name} needs ${problem}.`);
  }
  return app;
}

/** @param {Hole} hole @param {string[]} roles */
function problemOf({ role, kind, between, request, expect }, roles) {
  if (![...roles, VISITOR].includes(role)) return `a role out of ${[...roles, VISITOR].join(", ")}`;
  if (!["read", "write"].includes(kind)) return "read or write as its kind";
  if (!["peers", "ranks"].includes(between)) return "to be between peers or ranks";
  return request && expect?.route ? undefined : "a request and an expect.route";
}
