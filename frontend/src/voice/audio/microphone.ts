import { Capture } from "../capture";
import { explainDeviceFailure, lastError } from "../errors";

const CONSTRAINTS = {
  channelCount: 1,
  echoCancellation: true,
  noiseSuppression: true,
  autoGainControl: true,
};
/** Below this are hum and knocks on the desk. */
const LOWEST_HZ = 90;

export class Microphone {
  readonly #capture = new Capture();
  readonly stream = this.#capture.stream;
  #context: AudioContext | undefined;

  constructor(private readonly onFrame: (samples: Float32Array) => void) {
    this.stream.subscribe(() => {
      void this.#context?.close();
      this.#context = undefined;
    });
  }

  /** Samples a second. */
  get rate(): number {
    return this.#context?.sampleRate ?? 0;
  }

  async open() {
    if (this.stream.value) return;
    lastError.set("");
    const context = new AudioContext();
    try {
      const stream = await this.#capture.open(async () => {
        // First, so that all is heard from the moment at which the page says that it listens.
        await context.audioWorklet.addModule("/voice-worklet.js");
        return navigator.mediaDevices.getUserMedia({ audio: CONSTRAINTS });
      });
      if (stream) this.#tap(context, stream);
    } catch (error) {
      this.close();
      explainDeviceFailure("microphone", error);
    }
    if (context !== this.#context) void context.close();
  }

  close() {
    this.#capture.close();
  }

  #tap(context: AudioContext, stream: MediaStream) {
    const framer = new AudioWorkletNode(context, "framer", { channelCount: 1, channelCountMode: "explicit" });
    framer.port.onmessage = ({ data }: MessageEvent<Float32Array>) => {
      if (context === this.#context) this.onFrame(data);
    };
    const filter = new BiquadFilterNode(context, { type: "highpass", frequency: LOWEST_HZ });
    // The framer's output is silence. It is connected so that every browser runs it.
    context.createMediaStreamSource(stream).connect(filter).connect(framer).connect(context.destination);
    this.#context = context;
    void context.resume(); // A page that is capturing needs no tap for this.
  }
}
