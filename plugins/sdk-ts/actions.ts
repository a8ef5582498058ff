// The actions of a probe. `of` makes one of any kind that the WIT lists.

import type { Action } from "explore:plugin/types@1.1.0";
import type { Element } from "./page.js";

export type { Action };

export function of(kind: string, target?: Element, value = ""): Action {
  return { kind, target: target?.id, value, extra: [] };
}

export const click = (target: Element): Action => of("click", target);
export const hover = (target: Element): Action => of("hover", target);
export const check = (target: Element): Action => of("check", target);
export const uncheck = (target: Element): Action => of("uncheck", target);
/** Replaces the value of a field, and leaves the focus in it. */
export const fill = (target: Element, text: string): Action => of("fill", target, text);
/** Chooses an option by its label or value. With none, it chooses any that is not chosen yet. */
export const select = (target: Element, option = ""): Action => of("select", target, option);
/** Presses a key, such as `Enter` or `Shift+Tab`. */
export const press = (target: Element, key: string): Action => of("press", target, key);
export const drag = (target: Element, to: Element): Action => of("drag", target, String(to.id));
/** Attaches a small made-up file, whose kind follows from its name. */
export const upload = (target: Element, fileName: string): Action => of("upload", target, fileName);
export const navigate = (url: string): Action => of("navigate", undefined, url);
export const back = (): Action => of("back");
export const reload = (): Action => of("reload");
/** Opens the current address as `as`, `anonymous` or a further role, for the rest of the probe. */
export const become = (role: string): Action => of("become", undefined, role);

export interface RequestOptions {
  /** It is sent as JSON, unless it is a string. */
  body?: unknown;
  /** The role that sends it. */
  as?: string;
  headers?: Record<string, string>;
}

/** A direct request. `{created}` in its address stands for the id that the probe's latest POST returned. */
export function request(method: string, url: string, { body, as, headers = {} }: RequestOptions = {}): Action {
  const extra = Object.entries(headers).map(([name, value]): [string, string] => [`header:${name}`, value]);
  if (body !== undefined) extra.push(["body", typeof body === "string" ? body : JSON.stringify(body)]);
  if (as) extra.push(["as", as]);
  return { kind: "request", value: `${method} ${url}`, extra };
}
