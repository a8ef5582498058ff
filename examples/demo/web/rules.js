// These mirror `server/validate.rs`, so a form never sends what the server would reject.

/** @typedef {(value: string) => string} Rule Returns what is wrong with a value, or "" when it is fine. */

/** @type {(isValid: (value: string) => boolean, message: string) => Rule} */
const rule = (isValid, message) => (value) => (isValid(value) ? "" : message);

/** @type {(pattern: RegExp, message: string) => Rule} */
const matching = (pattern, message) => rule((value) => pattern.test(value), message);

/** @type {(maxLength: number) => Rule} */
export const text = (maxLength) => (value) =>
  required(value) || ([...value].length > maxLength ? `Use at most ${maxLength} characters.` : "");

/** @type {(min: number, max: number) => Rule} */
export const wholeNumber = (min, max) =>
  rule(
    (value) => /^\d+$/.test(value) && Number(value) >= min && Number(value) <= max,
    `Enter a whole number from ${min} to ${max}.`,
  );

export const required = matching(/\S/, "This field is required.");
export const line = text(80);
export const email = matching(
  /^(?=.{1,80}$)[^@\s]+@[^@\s.]+(\.[^@\s.]+)+$/,
  "Enter an email address such as name@example.test.",
);
export const phone = matching(
  /^$|^(?=.{1,24}$)[-+(). ]*(\d[-+(). ]*){7,15}$/,
  "Enter a phone number with 7 to 15 digits.",
);
export const postalCode = matching(
  /^[a-z\d][a-z\d -]{1,8}[a-z\d]$/i,
  "Enter a postal code of 3 to 10 letters or digits.",
);
export const cardNumber = rule((value) => isCardNumber(withoutSeparators(value)), "Enter a valid card number.");
export const cardExpiry = matching(/^(0[1-9]|1[0-2])\/\d\d$/, "Enter the expiry date as MM/YY.");
export const cardCode = matching(/^\d{3,4}$/, "Enter the 3 or 4 digits of the security code.");

/** @param {string} number */
export function withoutSeparators(number) {
  return number.replace(/[ -]/g, "");
}

/** @param {string} digits */
function isCardNumber(digits) {
  const weighted = [...digits].reverse().map((digit, index) => Number(digit) * (index % 2 ? 2 : 1));
  const luhnSum = weighted.reduce((sum, product) => sum + (product > 9 ? product - 9 : product), 0);
  return /^\d{12,19}$/.test(digits) && luhnSum % 10 === 0;
}
