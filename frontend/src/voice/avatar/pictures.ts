// The owner's own pictures, which stay in this browser.

import { Store } from "../../state/store";
import { EMOTIONS, type Emotion } from "../protocol";
import { v } from "../words";

const MOST_MIB = 20;

export const POSES = ["rest", "open", "closed"] as const;
type Pose = (typeof POSES)[number];
export type Slot = `${Emotion}.${Pose}`;

export const pictures = new Store<ReadonlyMap<Slot, string>>(new Map());

function outcome<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(new Error(v.cannotKeep));
  });
}

async function shelf(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  const opening = indexedDB.open("avatar", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("pictures", { keyPath: "slot" });
  return (await outcome(opening)).transaction("pictures", mode).objectStore("pictures");
}

/** A full disk shows only when the transaction ends. */
async function change(apply: (store: IDBObjectStore) => void) {
  const store = await shelf("readwrite");
  await new Promise((resolve, reject) => {
    store.transaction.oncomplete = resolve;
    store.transaction.onabort = () => reject(new Error(v.cannotKeep));
    apply(store);
  });
}

function show(slot: Slot, picture?: Blob) {
  const all = new Map(pictures.value);
  URL.revokeObjectURL(all.get(slot) ?? "");
  if (picture) all.set(slot, URL.createObjectURL(picture));
  else all.delete(slot);
  pictures.set(all);
}

export async function loadPictures() {
  const kept = (await outcome((await shelf("readonly")).getAll())) as { slot: Slot; picture: Blob }[];
  for (const { slot, picture } of kept) show(slot, picture);
}

export async function keepPicture(slot: Slot, file: File) {
  if (file.size > MOST_MIB * 2 ** 20) throw new Error(v.pictureTooLarge(file.name, MOST_MIB));
  const decoded = await createImageBitmap(file).catch(() => {
    throw new Error(v.notAPicture(file.name));
  });
  decoded.close();
  // A copy, since a File only points at the disk.
  const picture = new Blob([await file.arrayBuffer()], { type: file.type });
  await change((store) => store.put({ slot, picture }));
  show(slot, picture);
}

export async function removePicture(slot: Slot) {
  await change((store) => store.delete(slot));
  show(slot);
}

/** An emotion with no picture takes the first that has one. A missing pose takes another of that emotion. */
export function slotFor(kept: ReadonlyMap<Slot, string>, emotion: Emotion, pose: Pose): Slot | undefined {
  return [emotion, ...EMOTIONS]
    .flatMap((feeling) => [pose, ...POSES].map((other): Slot => `${feeling}.${other}`))
    .find((slot) => kept.has(slot));
}
