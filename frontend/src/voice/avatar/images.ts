// The user's own images, which stay in this browser.

import { Store } from "../../state/store";
import { EMOTIONS, type Emotion } from "../protocol";
import { v } from "../words";

const MAX_MIB = 20;

export const POSES = ["rest", "open", "closed"] as const;
type Pose = (typeof POSES)[number];
export type Slot = `${Emotion}.${Pose}`;

export const images = new Store<ReadonlyMap<Slot, string>>(new Map());

function outcome<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(new Error(v.cannotKeep));
  });
}

async function objectStore(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  const opening = indexedDB.open("avatar", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("pictures", { keyPath: "slot" });
  return (await outcome(opening)).transaction("pictures", mode).objectStore("pictures");
}

/** A full disk shows only when the transaction ends. */
async function change(apply: (store: IDBObjectStore) => void) {
  const store = await objectStore("readwrite");
  await new Promise((resolve, reject) => {
    store.transaction.oncomplete = resolve;
    store.transaction.onabort = () => reject(new Error(v.cannotKeep));
    apply(store);
  });
}

function show(slot: Slot, image?: Blob) {
  const all = new Map(images.value);
  URL.revokeObjectURL(all.get(slot) ?? "");
  if (image) all.set(slot, URL.createObjectURL(image));
  else all.delete(slot);
  images.set(all);
}

export async function loadImages() {
  const kept = (await outcome((await objectStore("readonly")).getAll())) as { slot: Slot; picture: Blob }[];
  for (const { slot, picture } of kept) show(slot, picture);
}

export async function saveImage(slot: Slot, file: File) {
  if (file.size > MAX_MIB * 2 ** 20) throw new Error(v.imageTooLarge(file.name, MAX_MIB));
  const decoded = await createImageBitmap(file).catch(() => {
    throw new Error(v.notAnImage(file.name));
  });
  decoded.close();
  // A copy, since a File only points at the disk.
  const image = new Blob([await file.arrayBuffer()], { type: file.type });
  await change((store) => store.put({ slot, picture: image }));
  show(slot, image);
}

export async function removeImage(slot: Slot) {
  await change((store) => store.delete(slot));
  show(slot);
}

/** An emotion with no image takes the first that has one. A missing pose takes another of that emotion. */
export function slotFor(kept: ReadonlyMap<Slot, string>, emotion: Emotion, pose: Pose): Slot | undefined {
  return [emotion, ...EMOTIONS]
    .flatMap((feeling) => [pose, ...POSES].map((other): Slot => `${feeling}.${other}`))
    .find((slot) => kept.has(slot));
}
