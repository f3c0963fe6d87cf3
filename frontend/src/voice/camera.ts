// The camera or the shared screen: one at a time.

import { Store } from "../state/store";
import { Capture } from "./capture";
import { explainDeviceFailure, lastError } from "./errors";

const LONGEST_SIDE = 1280;
/** A camera's first frames are dark, until it has found its exposure. */
const SETTLING_MS = 700;

export type VideoSource = "camera" | "screen";

export const videoSource = new Store<VideoSource | null>(null);
export const canShareScreen = isSecureContext && "getDisplayMedia" in navigator.mediaDevices;
export const hasSeveralCameras = new Store(false);
export const facing = new Store<"user" | "environment">("user");

/** The preview, from which the frames are taken too: what the user sees is what is sent. */
export const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });

const capture = new Capture();
let settled = Promise.resolve();

capture.stream.subscribe(() => {
  video.srcObject = capture.stream.value;
  if (!capture.stream.value) videoSource.set(null);
});

function ask(source: VideoSource): Promise<MediaStream> {
  if (source === "screen") return navigator.mediaDevices.getDisplayMedia({ video: { frameRate: 5 } });
  return navigator.mediaDevices.getUserMedia({
    video: { width: LONGEST_SIDE, frameRate: 15, facingMode: facing.value },
  });
}

export async function openVideo(source: VideoSource) {
  lastError.set("");
  try {
    if (!(await capture.open(() => ask(source)))) return;
    // `play` fails only when the stream is taken away again.
    settled = video.play().then(
      () => new Promise((resolve) => setTimeout(resolve, SETTLING_MS)),
      () => undefined,
    );
    videoSource.set(source);
    const devices = await navigator.mediaDevices.enumerateDevices();
    hasSeveralCameras.set(devices.filter(({ kind }) => kind === "videoinput").length > 1);
  } catch (error) {
    explainDeviceFailure(source, error);
  }
}

export function closeVideo() {
  capture.close();
}

export function turnCamera() {
  facing.set(facing.value === "user" ? "environment" : "user");
  void openVideo("camera");
}

/** A JPEG in base64, or nothing if there is no image. */
export function frame(): string {
  const { videoWidth, videoHeight } = video;
  if (!videoSource.value || videoWidth === 0) return "";
  const scale = Math.min(1, LONGEST_SIDE / Math.max(videoWidth, videoHeight));
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(videoWidth * scale);
  canvas.height = Math.round(videoHeight * scale);
  const context = canvas.getContext("2d");
  if (!context) return "";
  context.imageSmoothingQuality = "high";
  context.drawImage(video, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/jpeg", 0.85).split(",")[1] ?? "";
}

export async function settledFrame(): Promise<string> {
  await settled;
  return frame();
}
