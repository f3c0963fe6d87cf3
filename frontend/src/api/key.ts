// The page's half of a sign-in. The other half is a cookie, which every port of this host is sent.

import { save, saved } from "../state/saved";
import { withQuery } from "./urls";

const NAME = "page-key";

let offered = "";

/** The link leads to an address with the key in it. */
export function takeKeyFromAddress() {
  offered = new URLSearchParams(location.search).get("key") ?? "";
  if (offered) history.replaceState(null, "", location.pathname + location.hash);
}

export function pageKey(): string {
  return offered || saved(NAME);
}

/** Only once the server has taken it, since any site can link here with a wrong one. */
export function keepKey() {
  if (offered && save(NAME, offered)) offered = "";
}

/** For what the browser asks for by itself, with no header of ours: an image, a download, a WebSocket. */
export function withKey(url: string): string {
  return url + withQuery("", { key: pageKey() }).replace("?", url.includes("?") ? "&" : "?");
}
