import { messageOf } from "../api/http";
import { Store } from "../state/store";
import type { MediaKind } from "./protocol";
import { v } from "./words";

/** What went wrong last, with its remedy. It stays until it is dismissed, or the next try. */
export const lastError = new Store("");

export function explainDeviceFailure(kind: MediaKind | "screen", error: unknown) {
  const device = v.devices[kind];
  const name = error instanceof DOMException ? error.name : "";
  if (!isSecureContext) lastError.set(v.insecure(`https://${location.host}/voice`));
  else if (name === "NotAllowedError") lastError.set(kind === "screen" ? v.notShared : v.refused(device));
  else if (name === "NotFoundError") lastError.set(v.missing(device));
  else lastError.set(v.unusable(device, messageOf(error)));
}
