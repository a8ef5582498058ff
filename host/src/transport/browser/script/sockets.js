// Holds each message for a WebSocket until the host has answered. It runs in every page, frame and worker, so it uses
// nothing from the other files.
(() => {
  const scope = /** @type {any} */ (globalThis);
  if (scope.__exploreAnswer) return;
  /** @type {Map<number, (isAllowed: boolean) => void>} */
  const waiting = new Map();
  /** What each socket has yet to do, in order. @type {WeakMap<object, Promise<unknown>>} */
  const queues = new WeakMap();
  /** @type {WeakSet<object>} */
  const closing = new WeakSet();
  const { stringify } = JSON;
  // An app may replace `Promise` with one of its own.
  const NativePromise = Promise;
  let nextId = 0;

  Object.defineProperty(scope, "__exploreAnswer", {
    value: (/** @type {number} */ id, /** @type {boolean} */ isAllowed) => {
      waiting.get(id)?.(isAllowed);
      waiting.delete(id);
    },
  });

  /** The caller may reuse its buffer as soon as `send` returns. @param {any} data @returns {string | Blob | ArrayBuffer} */
  function copyOf(data) {
    if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice().buffer;
    // Unlike `instanceof`, the tag holds for a value from another frame.
    const tag = Object.prototype.toString.call(data);
    return /^\[object (ArrayBuffer|Blob|File)\]$/.test(tag) ? data.slice() : `${data}`.toWellFormed();
  }

  /** @param {string} url @param {string | Blob | ArrayBuffer} message @returns {Promise<boolean>} */
  async function ask(url, message) {
    const id = nextId++;
    const answer = new NativePromise((resolve) => waiting.set(id, resolve));
    const isTimed = scope.__explore?.isTimed() ?? false;
    if (typeof message !== "string") scope.__exploreAsk(stringify({ id, url, isTimed }));
    const text = typeof message === "string" ? message : await new Blob([message]).text();
    scope.__exploreAsk(stringify({ id, url, text, isTimed }));
    return answer;
  }

  /** @param {object} socket @param {() => unknown} task */
  function enqueue(socket, task) {
    /** @type {Promise<unknown>} */
    const done = (queues.get(socket) ?? NativePromise.resolve())
      .then(task)
      .catch(() => {})
      .then(() => queues.get(socket) === done && queues.delete(socket));
    queues.set(socket, done);
  }

  /** @param {any} owner @param {string} name @param {(original: Function, self: any, args: any[]) => unknown} apply */
  function wrap(owner, name, apply) {
    const property = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(owner, name));
    const part = property.get ? "get" : "value";
    Object.defineProperty(owner, name, { [part]: new Proxy(property[part], { apply }) });
  }

  wrap(WebSocket.prototype, "send", (send, socket, args) => {
    if (closing.has(socket)) return;
    // These throw or discard, and send nothing.
    if (socket.readyState !== WebSocket.OPEN || args.length === 0) return send.apply(socket, args);
    const message = copyOf(args[0]);
    const answer = ask(socket.url, message).catch(() => false);
    enqueue(socket, async () => (await answer) && send.call(socket, message));
  });

  wrap(WebSocket.prototype, "close", (close, socket, args) => {
    if (!queues.has(socket)) return close.apply(socket, args);
    closing.add(socket);
    enqueue(socket, () => close.apply(socket, args));
  });

  wrap(WebSocket.prototype, "readyState", (get, socket) => Math.max(get.call(socket), closing.has(socket) ? 2 : 0));

  /** @param {string} url @param {{writable: WritableStream}} connection */
  function guarded(url, connection) {
    const writer = connection.writable.getWriter();
    const writable = new WritableStream({
      async write(data) {
        const message = copyOf(data);
        if (await ask(url, message)) await writer.write(message);
      },
      close: () => writer.close(),
      abort: (reason) => writer.abort(reason),
    });
    return { ...connection, writable };
  }

  /** @type {WeakMap<object, Promise<unknown>>} */
  const connections = new WeakMap();
  if (!scope.WebSocketStream) return;
  wrap(scope.WebSocketStream.prototype, "opened", (get, stream) => {
    if (!connections.has(stream)) {
      const connection = get.call(stream).then((/** @type {any} */ opened) => guarded(stream.url, opened));
      connections.set(stream, connection);
    }
    return connections.get(stream);
  });
})();
