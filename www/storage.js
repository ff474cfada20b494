// The page's IndexedDB database, and the lock that keeps it to one tab. docs/project.md has the schema.

const NAME = "skelseg";
const VERSION = 1;
const STORE = "parts";
const REVISION = "revision";

/** Handing the browser more values than this at once would hold up the page. */
const WRITES_AT_ONCE = 20;

/** After a reload, the page before may take this long to let go of the lock. */
const LOCK_PATIENCE_MS = 600;

/** @type {Promise<IDBDatabase> | undefined} */
let connection;

/** The revision that this tab last read or wrote. @type {number | undefined} */
let revision;

/** @type {AbortController | undefined} */
let waiting;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function connect() {
  const request = indexedDB.open(NAME, VERSION);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  const opened = await result(request);
  opened.onclose = opened.onversionchange = () => {
    opened.close();
    connection = undefined;
  };
  return opened;
}

function database() {
  connection ??= connect().catch((error) => {
    connection = undefined;
    throw error;
  });
  return connection;
}

/**
 * Tells `onChange` "waiting" while another tab has the project, "held" once this one has, and "lost" if it is
 * taken away. Without Web Locks, the revision alone keeps tabs from overwriting each other.
 * @param {boolean} steal
 * @param {(state: string) => void} onChange
 */
export function claim(steal, onChange) {
  waiting?.abort();
  if (!navigator.locks) return onChange("held");
  waiting = new AbortController();
  const { signal } = waiting;
  const patience = setTimeout(() => onChange("waiting"), LOCK_PATIENCE_MS);
  let isHeld = false;
  const hold = () => {
    clearTimeout(patience);
    isHeld = true;
    onChange("held");
    return new Promise(() => {});
  };
  navigator.locks.request(NAME, steal ? { steal } : { signal }, hold).catch(() => {
    clearTimeout(patience);
    if (!signal.aborted) onChange(isHeld ? "lost" : "held");
  });
}

/** @param {string} name */
export async function read(name) {
  return result((await database()).transaction(STORE).objectStore(STORE).get(name));
}

/** Begins reading: later writes fail if another tab has written since. */
export async function begin() {
  revision = await read(REVISION);
}

/**
 * Makes all the changes or none. An undefined value deletes its part.
 * @param {[string, Blob | Uint8Array | undefined][]} changes
 * @param {boolean} isWhole whether they replace everything
 */
export async function write(changes, isWhole) {
  const transaction = (await database()).transaction(STORE, "readwrite");
  const store = transaction.objectStore(STORE);
  const ended = new Promise((resolve) => {
    transaction.oncomplete = () => resolve(undefined);
    transaction.onabort = () => resolve(transaction.error ?? new DOMException("cut short", "AbortError"));
  });
  const stored = await result(store.get(REVISION));
  if (stored === undefined && !isWhole) throw new DOMException("the stored data is gone", "Emptied");
  if (stored !== undefined && stored !== revision) throw new DOMException("another tab saved", "Overtaken");
  const next = Math.random();
  try {
    if (isWhole) store.clear();
    for (const [index, [name, value]] of changes.entries()) {
      /** @type {IDBRequest} */
      const request = value === undefined ? store.delete(name) : store.put(value, name);
      if (index % WRITES_AT_ONCE === WRITES_AT_ONCE - 1) await result(request);
    }
    store.put(next, REVISION);
  } catch (error) {
    // A failed request aborts by itself, but a call that throws would let the rest commit.
    await Promise.resolve()
      .then(() => transaction.abort())
      .catch(() => {});
    throw transaction.error ?? error;
  }
  const failure = await ended;
  if (failure) throw failure;
  revision = next;
}

/** Asks the browser not to evict the data when it runs short of room. It may say no. */
export function persist() {
  navigator.storage?.persist().catch(() => {});
}

export async function erase() {
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(`${NAME}.`))) {
    localStorage.removeItem(key);
  }
  await result(indexedDB.deleteDatabase(NAME));
}
