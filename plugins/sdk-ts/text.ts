// Helpers for texts and values, which the host runs.

import * as forms from "explore:plugin/forms@1.1.0";
import * as host from "explore:plugin/host@1.1.0";
import * as reading from "explore:plugin/reading@1.1.0";

export { log, readHtml, topics, unknownWords, urlMatches } from "explore:plugin/host@1.1.0";
export { mark, markIn } from "explore:plugin/reading@1.1.0";

/** A value that fits a field's type, purpose and limits, or that the charter gives. Free text asks for a mark. */
export const plausibleValue = forms.plausibleValue;

/** Whether a text mentions a lexicon concept, in any language of the lexicon. */
export function mentions(text: string, ...concepts: string[]): boolean {
  return host.topics(text).some((topic) => concepts.includes(topic));
}

/** The amounts of money in a text, as the common locales write them. */
export function amounts(text: string): { value: number; currency: string }[] {
  return reading.amounts(text).map(({ value, currency }) => ({ value: Number(value), currency }));
}

/** The numbers in a text, in order and without their signs. */
export function numbers(text: string): number[] {
  return reading.numbers(text).map(Number);
}

/** Reads a text that is one number, such as `1.234,50`. */
export function parseNumber(text: string): number | undefined {
  const number = reading.parseNumber(text.trim());
  return number === undefined ? undefined : Number(number);
}

/** Evaluates a CEL expression. */
export function evaluate(expression: string, variables: object = {}): unknown {
  return JSON.parse(host.evaluate(expression, JSON.stringify(variables)));
}
