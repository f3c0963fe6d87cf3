// What this browser keeps. Storage may be full or switched off, which only costs the keeping.

import { useState } from "preact/hooks";

/** Local storage is for all tabs, and lasts. A session's is for this tab, and outlives its reloads. */
type StorageKind = "localStorage" | "sessionStorage";

export function saved(name: string, storage: StorageKind = "localStorage"): string {
  try {
    return window[storage].getItem(name) ?? "";
  } catch {
    return "";
  }
}

/** Whether it worked. */
export function save(name: string, value: string, storage: StorageKind = "localStorage"): boolean {
  try {
    if (value) window[storage].setItem(name, value);
    else window[storage].removeItem(name);
    return true;
  } catch {
    return false;
  }
}

export function savedNames(): string[] {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/** The text of a field, which outlives a change of view and a reload. */
export function useSavedText(name: string): [string, (text: string) => void] {
  const [text, setText] = useState(() => saved(name, "sessionStorage"));
  function change(typed: string) {
    save(name, typed, "sessionStorage");
    setText(typed);
  }
  return [text, change];
}
