import { useEffect, useState } from "preact/hooks";

import { useStore } from "../../state/store";
import { appearance } from "../choices";
import type { Phase } from "../phase";
import { emotion as felt, speaker } from "../reply";
import { v } from "../words";
import { type Expression, Maid } from "./Maid";
import { images, slotFor } from "./images";

const BLINK_MS = 130;
const MOUTH_EVERY_MS = 60;
const MOUTH_STEPS = 4;
/** The mouth is shut this many decibels below the voice's recent peak, so that any volume moves it alike. */
const MOUTH_RANGE = 20;
const SILENCE = -55;

const stillness = matchMedia("(prefers-reduced-motion)");

function useBlinking(): boolean {
  const [isBlinking, setBlinking] = useState(false);
  useEffect(() => {
    const timer = setTimeout(
      () => setBlinking(!isBlinking),
      isBlinking ? BLINK_MS : 1500 + 4000 * Math.random(),
    );
    return () => clearTimeout(timer);
  }, [isBlinking]);
  return isBlinking && !stillness.matches;
}

function useOpening(isSpeaking: boolean): number {
  const [opening, setOpening] = useState(0);
  useEffect(() => {
    if (!isSpeaking) return undefined;
    let peak = SILENCE;
    const timer = setInterval(() => {
      const level = speaker.level();
      peak = Math.max(level, peak - 0.1);
      const share = level < SILENCE ? 0 : Math.max(0, 1 - (peak - level) / MOUTH_RANGE);
      setOpening(Math.round(share ** 2 * MOUTH_STEPS) / MOUTH_STEPS);
    }, MOUTH_EVERY_MS);
    return () => clearInterval(timer);
  }, [isSpeaking]);
  return !isSpeaking ? 0 : stillness.matches ? 0.5 : opening;
}

/** All are in the page and one shows, so that none flickers as it loads. */
function OwnImages({ emotion, opening, isBlinking }: Expression) {
  const kept = useStore(images);
  const shown = slotFor(kept, emotion, opening >= 0.5 ? "open" : isBlinking ? "closed" : "rest");
  return [...kept].map(([slot, url]) => (
    <img key={slot} class="body" src={url} alt="" data-slot={slot} hidden={slot !== shown} />
  ));
}

export function Avatar({ phase }: { phase: Phase }) {
  const isAsleep = phase === "asleep" || phase === "connecting";
  const feeling = useStore(felt);
  const isThinking = phase === "thinking" || phase === "working";
  const emotion = isThinking ? "Thinking" : isAsleep || phase === "listening" ? "Neutral" : feeling;
  const hasImages = useStore(images).size > 0;
  const isOwn = useStore(appearance) === "own" && hasImages;
  const Figure = isOwn ? OwnImages : Maid;
  const opening = useOpening(phase === "speaking");
  return (
    <div
      class={isOwn ? "avatar own" : "avatar"}
      role="img"
      aria-label={v.avatarShows(v.emotions[emotion])}
      data-emotion={emotion}
      data-phase={phase}
      data-opening={opening}
    >
      <Figure emotion={emotion} opening={opening} isBlinking={useBlinking() || isAsleep} />
    </div>
  );
}
