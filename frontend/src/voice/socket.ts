import { get } from "../api/http";
import { withKey } from "../api/key";
import type { Info } from "../api/types";
import { Store } from "../state/store";
import type { Incoming, Outgoing } from "./protocol";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;

/** "off" is a program that runs, but serves no devices. */
export const link = new Store<"connecting" | "online" | "offline" | "off">("connecting");

let socket: WebSocket | undefined;

/** Whether it could be sent. */
export function send(message: Outgoing): boolean {
  if (socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify(message));
  return true;
}

/** Keeps a connection for as long as the page is open. */
export function connect(receive: (message: Incoming) => void, retryMs = FIRST_RETRY_MS) {
  socket = new WebSocket(withKey(`${location.origin.replace(/^http/, "ws")}/edge`));
  socket.onopen = () => {
    retryMs = FIRST_RETRY_MS;
    link.set("online");
  };
  socket.onmessage = ({ data }: MessageEvent<string>) => receive(JSON.parse(data) as Incoming);
  socket.onclose = () => {
    if (link.value === "online") link.set("offline");
    void explainRefusal();
    setTimeout(() => connect(receive, Math.min(2 * retryMs, LONGEST_RETRY_MS)), retryMs);
  };
}

/** A browser does not say why a socket was refused. A plain request tells, and notices a token that changed. */
async function explainRefusal() {
  const info = await get<Info>("/api/info").catch(() => undefined);
  if (link.value !== "online") link.set(info && !info.edge ? "off" : "offline");
}
