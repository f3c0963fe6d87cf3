import { Store } from "../../state/store";
import { levelOf } from "./frames";

/** A browser that has not started the sound by then is waiting for a tap. */
const START_TIMEOUT_MS = 1000;

interface Clip {
  /** Called once: when its turn comes, or as soon as it is clear that it will not. */
  cue?: () => void;
  source?: AudioBufferSourceNode;
}

function giveCue(clip: Clip | undefined) {
  const cue = clip?.cue;
  delete clip?.cue;
  cue?.();
}

/** Plays sentences in order, each scheduled on the sample at which the one before ends. */
export class Speaker {
  /** Whether it has something to say, although that may be held or blocked. */
  readonly isBusy = new Store(false);
  readonly isSounding = new Store(false);
  readonly isBlocked = new Store(false);

  readonly #context = new AudioContext();
  readonly #meter = new AnalyserNode(this.#context, { fftSize: 2048 });
  #clips: Clip[] = [];
  #decoding = Promise.resolve();
  #endsAt = 0;
  #isHeld = false;

  constructor(private readonly onUnplayable: () => void) {
    this.#meter.connect(this.#context.destination);
    this.#context.onstatechange = () => this.#report();
  }

  /** With no audio, the cue only waits for its turn. */
  say(base64: string | undefined, cue: () => void) {
    if (!base64 && this.#clips.length === 0) {
      cue();
      return;
    }
    const clip: Clip = { cue };
    this.#clips.push(clip);
    if (this.#clips.length === 1 || this.isBlocked.value) giveCue(clip);
    this.#decoding = this.#decoding.then(async () => this.#schedule(clip, await this.#decode(base64)));
    this.resume();
    this.#report();
  }

  stop() {
    for (const clip of this.#clips.splice(0)) {
      clip.source?.stop();
      giveCue(clip);
    }
    this.#endsAt = 0;
    this.#report();
  }

  /** Pauses, to go on from the same place. */
  hold(isHeld: boolean) {
    if (isHeld === this.#isHeld) return;
    this.#isHeld = isHeld;
    if (isHeld) void this.#context.suspend();
    else this.resume();
    this.#report();
  }

  /** Called during a tap or a key press, it lifts the browser's block. */
  resume() {
    if (this.#isHeld) return;
    const timer = setTimeout(() => this.#noteBlock(), START_TIMEOUT_MS);
    void this.#context.resume().then(() => clearTimeout(timer));
  }

  /** Of what is sounding now, in decibels. */
  level(): number {
    const samples = new Float32Array(this.#meter.fftSize);
    this.#meter.getFloatTimeDomainData(samples);
    return levelOf(samples);
  }

  /** How long a sound takes to come out, which is long over Bluetooth. Safari does not tell. */
  get latencyMs(): number {
    return 1000 * (this.#context.outputLatency || 0);
  }

  async #decode(base64: string | undefined): Promise<AudioBuffer> {
    try {
      if (base64) {
        const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
        return await this.#context.decodeAudioData(bytes.buffer);
      }
    } catch {
      this.onUnplayable();
    }
    return this.#context.createBuffer(1, 1, this.#context.sampleRate);
  }

  #schedule(clip: Clip, buffer: AudioBuffer) {
    if (!this.#clips.includes(clip)) return;
    const start = Math.max(this.#endsAt, this.#context.currentTime);
    this.#endsAt = start + buffer.duration;
    clip.source = new AudioBufferSourceNode(this.#context, { buffer });
    clip.source.onended = () => {
      // All up to this one, since two that end together may be reported in either order.
      this.#clips.splice(0, this.#clips.indexOf(clip) + 1).forEach(giveCue);
      giveCue(this.#clips[0]);
      this.#report();
    };
    clip.source.connect(this.#meter);
    clip.source.start(start);
  }

  #noteBlock() {
    if (this.#context.state === "running" || this.#isHeld || this.#clips.length === 0) return;
    this.isBlocked.set(true);
    this.#clips.forEach(giveCue);
  }

  #report() {
    const isBusy = this.#clips.length > 0;
    const isRunning = this.#context.state === "running";
    if (isRunning || !isBusy) this.isBlocked.set(false);
    this.isSounding.set(isBusy && isRunning && !this.#isHeld);
    this.isBusy.set(isBusy);
  }
}
