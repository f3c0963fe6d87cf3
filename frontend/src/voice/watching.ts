import { Store } from "../state/store";
import { frame, videoSource } from "./camera";
import { send } from "./socket";

const FRAME_EVERY_MS = 5000;

/** It is never kept: watching ends with the image, and starts only from its switch. */
export const isWatching = new Store(false);

let timer: ReturnType<typeof setInterval> | undefined;

function sendFrame() {
  const data = frame();
  if (data) send({ event: "vision_input", data, watch: true });
}

isWatching.subscribe(() => {
  send({ event: "status_update", watch: isWatching.value });
  clearInterval(timer);
  if (!isWatching.value) return;
  sendFrame();
  timer = setInterval(sendFrame, FRAME_EVERY_MS);
});

videoSource.subscribe(() => {
  if (videoSource.value) return;
  isWatching.set(false);
  send({ event: "vision_input", data: "" });
});
