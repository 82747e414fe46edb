// Applies Python's writes to browser storage, and reports the stores that Python asks for. A key is a scope,
// a colon and the key within that scope's storage area. One file for each tab is kept in IndexedDB, in
// encrypted chunks (see runtime/browser_file.py).

const AREA_NAMES = { tab: "sessionStorage", browser: "localStorage" };
const FILE_PREFIX = "lab/file/1/", LEASE_PREFIX = "lab/file-lease/1/";
// A sleeping tab cannot renew the lease of its file. A tab that unloads is either closed or back in a moment.
const LEASE_MS = 7 * 24 * 3600_000, UNLOADED_LEASE_MS = 60_000, REOPEN_MS = 10 * 60_000;
const ACKNOWLEDGE_MS = 2000;
let lastTransferKey;
let state = {}; // of the current session
let reportChange; // from the latest run

// Returns the result of `action` on the storage area and the local part of `key`. It throws if storage is
// blocked or full, and then everything else must go on working.
function accessStorage(key, action) {
  const [, scope, localKey] = key.match(/^(\w+):(.*)$/s);
  try {
    return action(window[AREA_NAMES[scope]], localKey);
  } catch {
    state.hasFailed = true;
  }
}

function readStore(storeId) {
  const listEntries = (area, prefix) =>
    Object.entries(area)
      .filter(([key]) => key.startsWith(prefix))
      .map(([key, text]) => [storeId + key.slice(prefix.length), text]);
  return accessStorage(storeId, listEntries) ?? [];
}

function applyWrites(writes) {
  const newWrites = Object.entries(writes).filter(([, [sequence]]) => sequence > state.applied);
  for (const [key, [sequence, text]] of newWrites) {
    accessStorage(key, (area, localKey) => (text === null ? area.removeItem(localKey) : area.setItem(localKey, text)));
    if (text === null) state.knownEntries.delete(key);
    else state.knownEntries.set(key, text);
    state.applied = Math.max(state.applied, sequence);
  }
}

const getFileId = () => accessStorage(`tab:${FILE_PREFIX}id`, (area, key) => area.getItem(key));

function setLease(fileId, durationMs) {
  if (fileId) accessStorage(`browser:${LEASE_PREFIX}${fileId}`, (area, key) => area.setItem(key, Date.now() + durationMs));
}

function deleteFile(fileId) {
  accessStorage(`browser:${LEASE_PREFIX}${fileId}`, (area, key) => {
    indexedDB.deleteDatabase(FILE_PREFIX + fileId).onsuccess = () => area.removeItem(key);
  });
}

// A closed tab cannot delete its file, so the next tab does.
function deleteExpiredFiles() {
  const storeId = `browser:${LEASE_PREFIX}`;
  for (const [key, expiry] of readStore(storeId)) if (!(expiry > Date.now())) deleteFile(key.slice(storeId.length));
}

// A browser can reopen a closed tab with its storage, for the next person at a shared computer too. A tab
// whose reload has waited for a restarting server looks the same, and so gets `REOPEN_MS`.
function forgetFileOfClosedTab() {
  const [[, expiry] = []] = readStore(`browser:${LEASE_PREFIX}${getFileId()}`);
  if (Number(expiry) + REOPEN_MS > Date.now()) return;
  for (const [key] of readStore(`tab:${FILE_PREFIX}`)) accessStorage(key, (area, localKey) => area.removeItem(localKey));
}

// Resolves to the result of the request that `action` makes on the chunks of `fileId`, once it is committed.
const accessChunks = (fileId, action) =>
  new Promise((resolve, reject) => {
    const opening = Object.assign(indexedDB.open(FILE_PREFIX + fileId), { onerror: reject, onsuccess: () => resolve(opening.result) });
    opening.onupgradeneeded = () => opening.result.createObjectStore("chunks");
  }).then((database) =>
    new Promise((resolve, reject) => {
      const transaction = database.transaction("chunks", "readwrite");
      const request = action(transaction.objectStore("chunks"));
      Object.assign(transaction, { onabort: reject, oncomplete: () => resolve(request.result) });
    }).finally(() => database.close()),
  );

// Stores `chunk` if there is one, and otherwise replies with the stored chunk. A failure replies with null.
async function transferChunk({ transfer: { fileId, index, chunk }, runToken }, setTriggerValue) {
  const transferKey = [fileId, index, runToken].join();
  if (transferKey === lastTransferKey) return;
  lastTransferKey = transferKey;
  setLease(fileId, LEASE_MS);
  const transfer = chunk
    ? accessChunks(fileId, (chunks) => chunks.put(chunk, index)).then(() => "")
    : accessChunks(fileId, (chunks) => chunks.get(index));
  setTriggerValue("reply", { fileId, index, chunk: (await transfer.catch(() => null)) ?? null });
}

// Another tab has written. Frames within one tab share its own storage too, and would rerun each other.
addEventListener("storage", ({ storageArea }) => storageArea === localStorage && reportChange?.());
// A duplicate of this tab shares its file, and shortens the lease when it closes.
addEventListener("storage", ({ key, newValue }) => {
  const isShortened = newValue && newValue <= Date.now() + UNLOADED_LEASE_MS;
  if (isShortened && key === LEASE_PREFIX + getFileId()) setLease(getFileId(), LEASE_MS);
});
addEventListener("pagehide", ({ persisted }) => persisted || setLease(getFileId(), UNLOADED_LEASE_MS));
forgetFileOfClosedTab();
setLease(getFileId(), LEASE_MS);
deleteExpiredFiles();

function syncEntries({ session, storeIds, isAwaited, writes }, setTriggerValue) {
  if (session !== state.session) state = { session, applied: 0, knownEntries: new Map(), hasFailed: false };
  // A report reruns the page, so it is sent only if Python learns something from it.
  const sendReport = (isRequired) => {
    const entries = new Map(storeIds.flatMap(readStore));
    const { applied, knownEntries, hasFailed, hasReportedFailure } = state;
    const hasChanged = [...entries, ...knownEntries].some(([key]) => entries.get(key) !== knownEntries.get(key));
    if (!isRequired && !(hasFailed ? !hasReportedFailure : hasChanged)) return;
    Object.assign(state, { knownEntries: entries, hasReportedFailure: hasFailed });
    setTriggerValue("report", { storeIds, entries: Object.fromEntries(entries), applied, hasFailed });
  };
  reportChange = () => sendReport(false);
  const previousFileId = getFileId();
  applyWrites(writes);
  if (previousFileId && previousFileId !== getFileId()) deleteFile(previousFileId);
  setLease(getFileId(), LEASE_MS);
  sendReport(isAwaited);
}

// An acknowledgement reruns the writer's fragment, so one covers all writes of `ACKNOWLEDGE_MS`.
function writeEntries({ session, writes, isAwaited }, setTriggerValue, element) {
  if (session !== state.session) return;
  applyWrites(writes);
  if (!isAwaited) return;
  state.acknowledge = () => !state.hasFailed && element.isConnected && setTriggerValue("applied", state.applied);
  state.acknowledgeTimer ??= setTimeout(() => {
    state.acknowledgeTimer = null;
    state.acknowledge?.();
  }, ACKNOWLEDGE_MS);
}

export default ({ data, setTriggerValue, parentElement }) =>
  void (data.transfer ? transferChunk : data.storeIds ? syncEntries : writeEntries)(data, setTriggerValue, parentElement);
