// A plugin's settings: its defaults, with the policy's values over them.

import { setting } from "explore:plugin/host@1.1.0";

const kindOf = (value: unknown) => (Array.isArray(value) ? "list" : typeof value === "object" ? "map" : typeof value);

/** Throws the fix for a value that has another type than its default. */
export function read<S extends object>(defaults?: S): S {
  const entries = Object.entries(defaults ?? {}).map(([key, usual]: [string, unknown]) => {
    const text = setting(key);
    if (text === undefined || typeof usual === "string") return [key, text ?? usual];
    let value: unknown = text;
    try {
      value = JSON.parse(text);
    } catch {
      // The host passes a string as it is.
    }
    if (kindOf(value) !== kindOf(usual)) {
      throw new TypeError(`\`${key}\` must be a ${kindOf(usual)}, such as ${JSON.stringify(usual)}`);
    }
    return [key, value];
  });
  return Object.fromEntries(entries) as S;
}

/** The host refuses a policy with any other. */
export function declared(defaults?: object): [string, string] {
  return ["settings", Object.keys(defaults ?? {}).join(",")];
}
