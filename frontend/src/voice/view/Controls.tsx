import type { ComponentChildren } from "preact";

import { Icon, type IconName } from "../../controls/Icon";
import { usePart, useStore } from "../../state/store";
import { t } from "../../words";
import { type VideoSource, canShareScreen, closeVideo, openVideo, videoSource } from "../camera";
import { talkMode } from "../choices";
import { isPressed, loudness, microphone, press, release } from "../listening";
import { activity, interrupt, speaker } from "../reply";
import { endSession, isAwake, wake } from "../session";
import { lastError } from "../errors";
import { isWatching } from "../watching";
import { v } from "../words";

interface ControlProps {
  icon: IconName;
  label: string;
  onClick: () => void;
  /** Makes it a switch. */
  isOn?: boolean;
  /** It keeps the focus all the same, which a disabled button would lose. */
  isIdle?: boolean;
  children?: ComponentChildren;
}

function Control({ icon, label, onClick, isOn, isIdle, children }: ControlProps) {
  const role = isOn === undefined ? undefined : "switch";
  return (
    <button class="control" role={role} aria-checked={isOn} aria-disabled={isIdle} onClick={onClick}>
      <span class="disc">
        {children}
        <Icon name={icon} />
      </span>
      {label}
    </button>
  );
}

function Meter() {
  return <span class="meter" style={{ "--loudness": useStore(loudness) }} />;
}

function startTalking() {
  wake();
  void microphone.open();
}

function toggleVideo(source: VideoSource) {
  if (videoSource.value === source) {
    closeVideo();
    return;
  }
  wake();
  void openVideo(source);
}

function toggleWatching() {
  if (videoSource.value) isWatching.set(!isWatching.value);
  else lastError.set(v.nothingToWatch);
}

function PushButton() {
  function hold(event: PointerEvent & { currentTarget: HTMLElement }) {
    event.currentTarget.setPointerCapture(event.pointerId);
    wake();
    press();
  }
  return (
    <button
      class="button primary push"
      aria-pressed={useStore(isPressed)}
      onPointerDown={hold}
      onLostPointerCapture={release}
      onContextMenu={(event) => event.preventDefault()}
    >
      <Icon name="microphone" />
      {v.holdToTalk}
    </button>
  );
}

export function Controls() {
  const isOpen = useStore(isAwake);
  const source = useStore(videoSource);
  const isMicrophoneOn = useStore(microphone.stream) !== null;
  const isWorking = usePart(activity, ({ state }) => state !== "idle");
  const isBusy = useStore(speaker.isBusy) || isWorking;
  return (
    <div class="controls">
      {useStore(talkMode) === "push" && <PushButton />}
      <div role="group" aria-label={v.controls}>
        <Control
          icon="microphone"
          label={v.switches.microphone}
          isOn={isMicrophoneOn}
          onClick={isMicrophoneOn ? () => microphone.close() : startTalking}
        >
          <Meter />
        </Control>
        <Control
          icon="camera"
          label={v.switches.camera}
          isOn={source === "camera"}
          onClick={() => toggleVideo("camera")}
        />
        {canShareScreen && (
          <Control
            icon="screen"
            label={v.switches.screen}
            isOn={source === "screen"}
            onClick={() => toggleVideo("screen")}
          />
        )}
        <Control icon="eye" label={v.switches.watch} isOn={useStore(isWatching)} onClick={toggleWatching} />
        <Control icon="stop" label={t.stop} isIdle={!isBusy} onClick={interrupt} />
        <Control icon="power" label={v.end} isIdle={!isOpen} onClick={endSession} />
      </div>
    </div>
  );
}
