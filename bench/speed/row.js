import { join } from "node:path";

/** @param {string} name */
export const peer = (name) => join(import.meta.dirname, "node_modules", ".bin", name);

/** Prints our figure beside another, with their ratio. @param {string} what @param {number} ours @param {string} other @param {number} theirs */
export function row(what, ours, other, theirs) {
  const short = (/** @type {number} */ value) => Number(value.toPrecision(3));
  console.log(`| ${what} | ${short(ours)} | ${other} | ${short(theirs)} | ${(ours / theirs).toFixed(2)} |`);
}
