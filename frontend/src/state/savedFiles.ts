// The attachments of drafts, which are too large for local storage.

import type { Attachment } from "../chat/attachments";

const SHELF = "attachments";

let database: Promise<IDBDatabase> | undefined;

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("drafts", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(SHELF);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(new Error(opening.error?.message));
  });
}

/** They run in the order in which they were asked for. A full disk shows only when one ends. */
async function transact<Value>(work: (shelf: IDBObjectStore) => IDBRequest<Value>): Promise<Value> {
  const transaction = (await (database ??= open())).transaction(SHELF, "readwrite");
  const request = work(transaction.objectStore(SHELF));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(new Error(transaction.error?.message));
  });
}

export async function savedFiles(name: string): Promise<Attachment[]> {
  return ((await transact((shelf) => shelf.get(name))) as Attachment[] | undefined) ?? [];
}

export async function saveFiles(name: string, files: Attachment[]) {
  if (files.length > 0) await transact((shelf) => shelf.put(files, name));
  else await transact((shelf) => shelf.delete(name));
}
