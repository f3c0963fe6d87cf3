import { useStore } from "../state/store";
import { talkMode } from "./choices";
import { isUserSpeaking, isRecording, microphone } from "./listening";
import { activity, speaker } from "./reply";
import { isAwake } from "./session";
import { link } from "./socket";

export type Phase =
  | "connecting"
  | "asleep"
  | "muted"
  | "waiting"
  | "ready"
  | "listening"
  | "hearing"
  | "thinking"
  | "working"
  | "speaking";

/** What the assistant is doing, in one word. */
export function usePhase(): Phase {
  const { state } = useStore(activity);
  const isMicrophoneOn = useStore(microphone.stream) !== null;
  const firstToHold: [boolean, Phase][] = [
    [useStore(speaker.isSounding), "speaking"],
    [useStore(link) !== "online", "connecting"],
    [useStore(isUserSpeaking), "listening"],
    [useStore(isRecording), "listening"],
    [state !== "idle", state === "idle" ? "ready" : state],
    [!useStore(isAwake), "asleep"],
    [!isMicrophoneOn, "muted"],
    [useStore(talkMode) === "push", "waiting"],
  ];
  return firstToHold.find(([holds]) => holds)?.[1] ?? "ready";
}
