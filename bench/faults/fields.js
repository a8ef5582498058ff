// Reads and writes the fields of a query or of a request's body, whatever its encoding.
import { Buffer } from "node:buffer";

/**
 * A field has a list of values, which is empty if it is absent. In JSON its name is a path such as `tags.0.key`.
 * @typedef {object} Fields
 * @property {() => string[]} names
 * @property {(name: string) => string[]} get
 * @property {(name: string, values: string[]) => void} set
 * @property {() => Buffer} encode
 */

/** @param {string} type the Content-Type @param {Buffer} body @returns {Fields | undefined} */
export function bodyFields(type, body) {
  const boundary = /^multipart\/form-data.*boundary="?([^";]+)/i.exec(type)?.[1];
  if (boundary) return multipartFields(body, boundary);
  if (/x-www-form-urlencoded/i.test(type)) return urlencodedFields(body.toString());
  return /json/i.test(type) ? jsonFields(body.toString()) : undefined;
}

/** @param {string} text @returns {Fields} */
export function urlencodedFields(text) {
  const entries = [...new URLSearchParams(text)].map(([name, value]) => ({ name, value }));
  return listFields(entries, (all) =>
    Buffer.from(new URLSearchParams(all.map(({ name, value }) => [name, value])).toString()),
  );
}

/** Files are no fields, and pass byte for byte. @param {Buffer} body @param {string} boundary @returns {Fields} */
function multipartFields(body, boundary) {
  const parts = `\r\n${body.toString("latin1")}`.split(`\r\n--${boundary}`).slice(1, -1);
  const entries = parts.map((part) => {
    const [, head = "", content = ""] = /^(.*?)\r\n\r\n(.*)$/s.exec(part) ?? [];
    const name = /; name="([^"]*)"/.exec(head)?.[1];
    if (name === undefined || /; filename/.test(head)) return { name: "", value: "", raw: part };
    return { name: Buffer.from(name, "latin1").toString(), value: Buffer.from(content, "latin1").toString() };
  });
  return listFields(entries, (all) =>
    Buffer.concat([
      ...all.map(({ name, value, raw }) =>
        raw === undefined
          ? Buffer.from(`--${boundary}\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`)
          : Buffer.from(`--${boundary}${raw}\r\n`, "latin1"),
      ),
      Buffer.from(`--${boundary}--\r\n`),
    ]),
  );
}

/** @typedef {{name: string, value: string, raw?: string}} Entry */

/** @param {Entry[]} entries @param {(entries: Entry[]) => Buffer} encode @returns {Fields} */
function listFields(entries, encode) {
  return {
    names: () => [...new Set(entries.filter((it) => it.raw === undefined).map((it) => it.name))],
    get: (name) => entries.filter((it) => it.name === name).map((it) => it.value),
    set(name, values) {
      const first = entries.findIndex((it) => it.name === name);
      entries = entries.filter((it) => it.name !== name);
      entries.splice(first < 0 ? entries.length : first, 0, ...values.map((value) => ({ name, value })));
    },
    encode: () => encode(entries),
  };
}

/** @param {string} text @returns {Fields | undefined} */
function jsonFields(text) {
  /** @type {any} */
  let root;
  try {
    root = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (!isObject(root)) return undefined;
  /** @param {string[]} path @returns {any} */
  const at = (path) => path.reduce((/** @type {any} */ value, key) => value?.[key], root);
  return {
    names: () => leaves(root),
    get: (name) => [at(name.split(".")) ?? []].flat().map(String),
    set(name, values) {
      const path = name.split(".");
      const [key] = path.splice(-1);
      const parent = at(path);
      if (!isObject(parent)) return;
      const typed = values.map((value) => typedLike([parent[key]].flat()[0], value));
      if (values.length === 0) delete parent[key];
      else parent[key] = Array.isArray(parent[key]) ? typed : typed[0];
    },
    encode: () => Buffer.from(JSON.stringify(root)),
  };
}

/** @param {unknown} value @returns {boolean} */
function isObject(value) {
  return typeof value === "object" && value !== null;
}

/** A list of plain values is one field. @param {object} parent @returns {string[]} */
function leaves(parent) {
  return Object.entries(parent).flatMap(([key, value]) =>
    [value].flat().some(isObject) ? leaves(value).map((rest) => `${key}.${rest}`) : [key],
  );
}

/** @param {unknown} old @param {string} value */
function typedLike(old, value) {
  if (typeof old === "number") return Number(value);
  return typeof old === "boolean" ? value === "true" : value;
}
