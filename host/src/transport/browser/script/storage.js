// Reads and writes what an origin stores, in the format of Playwright's storage state. The host evaluates this as one
// expression, also in pages that have none of the other files.
(() => {
  /**
   * @typedef {{name: string, value: string}} Item
   * @typedef {{keyPath?: string, keyPathArray?: string[]}} Keyed
   * @typedef {Keyed & {name: string, unique: boolean, multiEntry: boolean}} Index
   * @typedef {Keyed & {name: string, autoIncrement: boolean, indexes?: Index[], records: Record<string, any>[]}} Store
   * @typedef {{name: string, version: number, stores: Store[]}} Database
   */

  /** @type {Record<string, any>} */
  const TYPED_ARRAYS = {
    i8: Int8Array,
    ui8: Uint8Array,
    ui8c: Uint8ClampedArray,
    i16: Int16Array,
    ui16: Uint16Array,
    i32: Int32Array,
    ui32: Uint32Array,
    f32: Float32Array,
    f64: Float64Array,
    bi64: BigInt64Array,
    bui64: BigUint64Array,
  };
  /** @type {Record<string, unknown>} */
  const CONSTANTS = { undefined, null: null, NaN, Infinity, "-Infinity": -Infinity, "-0": -0 };

  /** @param {ArrayBufferLike} buffer @param {number} [start] @param {number} [length] @returns {string} */
  const toBase64 = (buffer, start, length) => /** @type {any} */ (new Uint8Array(buffer, start, length)).toBase64();
  /** @param {string} text @returns {ArrayBuffer} */
  const fromBase64 = (text) => /** @type {any} */ (Uint8Array).fromBase64(text).buffer;

  /** @param {any} value @param {Set<object>} seen @returns {boolean} */
  function isJson(value, seen = new Set()) {
    if (typeof value !== "object") return /string|boolean/.test(typeof value) || Number.isFinite(value);
    if (value === null) return true;
    if (seen.has(value) || !(Array.isArray(value) || value.constructor === Object)) return false;
    return Object.values(value).every((inner) => isJson(inner, seen.add(value)));
  }

  /** As Playwright encodes what JSON cannot hold.
   * @param {any} value @param {Map<object, number>} ids @returns {unknown} */
  function encode(value, ids = new Map()) {
    const constant = Object.keys(CONSTANTS).find((name) => Object.is(CONSTANTS[name], value));
    if (constant) return { v: constant };
    if (typeof value === "bigint") return { bi: String(value) };
    if (typeof value !== "object") return value;
    if (value instanceof Date) return { d: value.toJSON() };
    if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
    if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack } };
    if (value instanceof ArrayBuffer) return { ab: { b: toBase64(value) } };
    const kind = Object.keys(TYPED_ARRAYS).find((name) => value instanceof TYPED_ARRAYS[name]);
    if (kind) return { ta: { b: toBase64(value.buffer, value.byteOffset, value.byteLength), k: kind } };
    if (ids.has(value)) return { ref: ids.get(value) };
    ids.set(value, ids.size + 1);
    const inner = (/** @type {unknown} */ part) => encode(part, ids);
    if (value instanceof Map) return ["m", ...[...value].flat().map(inner)];
    if (value instanceof Set) return ["s", ...[...value].map(inner)];
    if (Array.isArray(value)) return ["a", ...Array.from(value, inner)];
    return ["o", ...Object.entries(value).flatMap(([name, part]) => [name, inner(part)])];
  }

  /** @param {unknown[]} list @returns {any[][]} */
  const pairsIn = (list) => list.flatMap((first, index) => (index % 2 ? [] : [[first, list[index + 1]]]));

  /** Playwright writes a container as `["o", key, value, …]`, and used to write `{o: [{k, v}], id}`.
   * @param {any} value @returns {[string, any[]] | undefined} */
  function containerIn(value) {
    if (Array.isArray(value)) return [value[0], value.slice(1)];
    const tag = ["a", "o", "m", "s"].find((it) => Array.isArray(value[it]));
    if (!tag) return undefined;
    return [tag, /[om]/.test(tag) ? value[tag].flatMap((/** @type {any} */ { k, v }) => [k, v]) : value[tag]];
  }

  /** @param {any} value @param {unknown[]} containers in the order in which they begin @returns {any} */
  function decode(value, containers = []) {
    if (typeof value !== "object" || value === null) return value;
    const [tag, parts] = containerIn(value) ?? [];
    if (tag && parts) {
      /** @type {any} */
      const made = { a: [], m: new Map(), s: new Set() }[tag] ?? {};
      containers[(value.id ?? containers.length + 1) - 1] = made;
      const decoded = parts.map((part) => decode(part, containers));
      if (tag === "a") decoded.forEach((item) => made.push(item));
      else if (tag === "s") decoded.forEach((item) => made.add(item));
      else for (const [key, item] of pairsIn(decoded)) tag === "m" ? made.set(key, item) : (made[key] = item);
      return made;
    }
    if ("ref" in value) return containers[value.ref - 1];
    if ("v" in value) return CONSTANTS[value.v];
    if ("d" in value) return new Date(value.d);
    if ("bi" in value) return BigInt(value.bi);
    if ("r" in value) return new RegExp(value.r.p, value.r.f);
    if ("e" in value) return Object.assign(new Error(value.e.m), { name: value.e.n, stack: value.e.s });
    if ("ab" in value) return fromBase64(value.ab.b);
    if ("ta" in value) return new TYPED_ARRAYS[value.ta.k](fromBase64(value.ta.b));
    return value.u;
  }

  /** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
  const resultOf = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  /** @param {string} name @param {unknown} value */
  const field = (name, value) => (isJson(value) ? { [name]: value } : { [`${name}Encoded`]: encode(value) });
  /** @param {Record<string, any>} record @param {string} name */
  const valueOf = (record, name) => (name in record ? record[name] : decode(record[`${name}Encoded`]));
  /** @param {IDBObjectStore | IDBIndex} owner @returns {Keyed} */
  const pathOf = ({ keyPath }) =>
    Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };

  /** @param {IDBObjectStore} store @returns {Promise<Store>} */
  async function readStore(store) {
    const indexes = Array.from(store.indexNames, (name) => {
      const index = store.index(name);
      return { name, ...pathOf(index), multiEntry: index.multiEntry, unique: index.unique };
    });
    const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
    const records = values.map((value, index) => ({
      ...(store.keyPath === null && field("key", keys[index])),
      ...field("value", value),
    }));
    return { name: store.name, records, indexes, autoIncrement: store.autoIncrement, ...pathOf(store) };
  }

  /** @param {IDBDatabaseInfo} info @returns {Promise<Database>} */
  async function readDatabase({ name = "" }) {
    const opening = indexedDB.open(name);
    // The app has deleted it meanwhile.
    opening.onupgradeneeded = () => opening.transaction?.abort();
    const database = await resultOf(opening);
    const reading = Array.from(database.objectStoreNames, (it) => readStore(database.transaction(it).objectStore(it)));
    database.close();
    return { name, version: database.version, stores: await Promise.all(reading) };
  }

  /** Makes it if there is none, and replaces the records of the stores that are given. @param {Database} given */
  async function writeDatabase({ name, version, stores }) {
    const exists = (await indexedDB.databases()).some((it) => it.name === name);
    const opening = indexedDB.open(name, exists ? undefined : version);
    opening.onupgradeneeded = () => {
      for (const { name, autoIncrement, keyPath, keyPathArray, indexes = [] } of stores) {
        const store = opening.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
        for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? "", index);
      }
    };
    const database = await resultOf(opening);
    try {
      for (const { name, records } of stores.filter((it) => database.objectStoreNames.contains(it.name))) {
        const transaction = database.transaction(name, "readwrite");
        const store = transaction.objectStore(name);
        store.clear();
        for (const it of records)
          store.put(valueOf(it, "value"), store.keyPath === null ? valueOf(it, "key") : undefined);
        await new Promise((resolve, reject) => {
          transaction.oncomplete = resolve;
          transaction.onabort = () => reject(transaction.error);
        });
      }
    } finally {
      database.close();
    }
  }

  /** @param {Storage} storage @returns {Item[]} */
  const itemsOf = (storage) =>
    Object.keys(storage)
      .sort()
      .map((name) => ({ name, value: storage.getItem(name) ?? "" }));

  // Each gives null in a page of another origin than the one that is meant.
  return {
    /** @param {string | null} origin any, if none */
    async read(origin) {
      if (origin && origin !== location.origin) return null;
      const databases = await Promise.all((await indexedDB.databases()).map(readDatabase));
      const [local, session] = [localStorage, sessionStorage].map(itemsOf);
      const stored = { origin: location.origin, localStorage: local, sessionStorage: session, indexedDB: databases };
      return JSON.stringify(stored, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
    },

    /** @param {{origin: string, localStorage: Item[], sessionStorage?: Item[], indexedDB?: Database[]}} given */
    async write(given) {
      if (given.origin !== location.origin) return null;
      for (const { name, value } of given.localStorage) localStorage.setItem(name, value);
      for (const { name, value } of given.sessionStorage ?? []) sessionStorage.setItem(name, value);
      for (const database of given.indexedDB ?? []) await writeDatabase(database);
      return "";
    },
  };
})();
