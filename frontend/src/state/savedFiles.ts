// The attachments of drafts, which are too large for local storage.

import type { Attachment } from "../chat/attachments";

const STORE_NAME = "attachments";

let database: Promise<IDBDatabase> | undefined;

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("drafts", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE_NAME);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(new Error(opening.error?.message));
  });
}

/** They run in the order in which they were asked for. A full disk shows only when one ends. */
async function transact<Value>(work: (objectStore: IDBObjectStore) => IDBRequest<Value>): Promise<Value> {
  const transaction = (await (database ??= open())).transaction(STORE_NAME, "readwrite");
  const request = work(transaction.objectStore(STORE_NAME));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(new Error(transaction.error?.message));
  });
}

export async function savedFiles(name: string): Promise<Attachment[]> {
  return ((await transact((objectStore) => objectStore.get(name))) as Attachment[] | undefined) ?? [];
}

export async function saveFiles(name: string, files: Attachment[]) {
  if (files.length > 0) await transact((objectStore) => objectStore.put(files, name));
  else await transact((objectStore) => objectStore.delete(name));
}
