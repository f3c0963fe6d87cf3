// The user's side of the talk: which of the microphone's sound is sent, and when.

import { Store } from "../state/store";
import { Detector, LONGEST_UTTERANCE } from "./audio/detector";
import { framesIn, levelOf } from "./audio/frames";
import { Microphone } from "./audio/microphone";
import { speechWav } from "./audio/wav";
import { frame } from "./camera";
import { output, pause, talkMode } from "./choices";
import { noteDropped, speaker, yieldToUser } from "./reply";
import { send } from "./socket";
import { lastError } from "./errors";
import { v } from "./words";

const PAUSES_MS: Record<string, number> = { short: 450, long: 1500 };
const USUAL_PAUSE_MS = 750;
/** The room still rings for so long after the speaker. */
const ECHO_MS = 300;
/** People begin before they press, and let go before they end. */
const BUTTON_SLACK = framesIn(240);
const SHORTEST_PRESS = framesIn(200);
const TRANSCRIPT_TIMEOUT_MS = 10_000;
/** How long a recording that the assistant has asked for waits for someone to speak. */
const RECORDING_TIMEOUT = framesIn(8000);

export const microphone = new Microphone(takeFrame);
export const isUserSpeaking = new Store(false);
export const isPressed = new Store(false);
export const isRecording = new Store(false);
/** From 0 to 1, in a few steps. */
export const loudness = new Store(0);

const detector = new Detector();
/** The frames since the button went down, and a few before. */
let pushed: Float32Array[] = [];
let framesAfterPress = 0;
let recording: { frames: Float32Array[]; finish: (frames: Float32Array[]) => void } | undefined;
let deafUntil = 0;
let awaitedTranscript: ReturnType<typeof setTimeout> | undefined;

/** The assistant waits while the user speaks, and until it is known whether that was more than a cough. */
function giveWay() {
  speaker.hold(isUserSpeaking.value || awaitedTranscript !== undefined);
}

export function stopAwaitingTranscript() {
  clearTimeout(awaitedTranscript);
  awaitedTranscript = undefined;
  giveWay();
}

export function sendImage() {
  const data = frame();
  if (data) send({ event: "vision_input", data });
}

async function sendUtterance(frames: Float32Array[], isPushed: boolean) {
  clearTimeout(awaitedTranscript);
  awaitedTranscript = setTimeout(stopAwaitingTranscript, TRANSCRIPT_TIMEOUT_MS);
  const encoding = speechWav(frames, microphone.rate);
  sendImage();
  if (send({ event: "audio_input", data: await encoding, push_to_talk: isPushed || undefined })) return;
  stopAwaitingTranscript();
  lastError.set(v.notSent);
}

function deliver(frames: Float32Array[], isPushed = false) {
  if (recording) recording.finish(frames);
  else void sendUtterance(frames, isPushed);
}

function hearsItself(): boolean {
  if (output.value === "headphones") return false;
  if (speaker.isSounding.value) deafUntil = performance.now() + ECHO_MS + speaker.latencyMs;
  return performance.now() < deafUntil;
}

function listenFreely(samples: Float32Array) {
  const utterance = detector.take(samples, PAUSES_MS[pause.value] ?? USUAL_PAUSE_MS);
  recording?.frames.push(samples);
  if (utterance) deliver(utterance);
  else if (recording && recording.frames.length > RECORDING_TIMEOUT && !detector.isInSpeech)
    deliver(recording.frames);
}

function listenToButton(samples: Float32Array) {
  pushed.push(samples);
  if (isPressed.value) framesAfterPress = BUTTON_SLACK;
  if (framesAfterPress === 0) pushed = pushed.slice(-BUTTON_SLACK);
  else if (--framesAfterPress === 0 || pushed.length === LONGEST_UTTERANCE) {
    const frames = pushed.splice(0);
    if (frames.length >= 2 * BUTTON_SLACK + SHORTEST_PRESS) deliver(frames, true);
    else noteDropped("noise");
  }
}

function takeFrame(samples: Float32Array) {
  const isPushing = isPressed.value || framesAfterPress > 0;
  const isDeaf = !isPushing && hearsItself();
  const isFree = !isPushing && (talkMode.value !== "push" || recording !== undefined);
  if (isDeaf || !isFree) detector.forget();
  if (isDeaf) pushed = [];
  else if (isFree) listenFreely(samples);
  else listenToButton(samples);
  isUserSpeaking.set(detector.isInSpeech || framesAfterPress > 0);
  loudness.set(isDeaf ? 0 : Math.max(0, Math.min(5, Math.round((levelOf(samples) + 55) / 7))) / 5);
}

export function press() {
  if (isPressed.value) return;
  isPressed.set(true);
  if (!recording) yieldToUser();
  void microphone.open();
}

export function release() {
  isPressed.set(false);
}

/** The next utterance, or a few seconds of the room, as a WAV. Nothing if it is called off, or the microphone is. */
export async function record(signal: AbortSignal): Promise<string> {
  if (!microphone.stream.value || signal.aborted) return "";
  const cancelRecording = () => recording?.finish([]);
  signal.addEventListener("abort", cancelRecording);
  isRecording.set(true);
  const frames = await new Promise<Float32Array[]>((finish) => (recording = { frames: [], finish }));
  recording = undefined;
  isRecording.set(false);
  signal.removeEventListener("abort", cancelRecording);
  detector.forget();
  return frames.length > 0 ? speechWav(frames, microphone.rate) : "";
}

isUserSpeaking.subscribe(giveWay);

// What was half said when the microphone went off is not sent.
microphone.stream.subscribe(() => {
  if (microphone.stream.value) return;
  detector.forget();
  pushed = [];
  framesAfterPress = 0;
  recording?.finish([]);
  isUserSpeaking.set(false);
  loudness.set(0);
});
