// What the user has chosen, as this browser keeps it. An empty value is the default.

import { preference } from "../state/preferences";

/** "push" for push to talk, and otherwise hands-free. */
export const talkMode = preference("voice.mode");
/** "headphones", and otherwise speakers. */
export const output = preference("voice.output");
/** The silence that ends an utterance: "short" or "long". */
export const pause = preference("voice.pause");
/** "hidden". */
export const captions = preference("voice.captions");
/** "own" for the user's images. */
export const appearance = preference("voice.avatar");
/** "always" or "never", and otherwise the page asks. */
export const consent = { camera: preference("voice.camera"), microphone: preference("voice.microphone") };

// A "never" in one tab must hold in the others too.
addEventListener("storage", ({ key, newValue }) => {
  for (const [kind, choice] of Object.entries(consent))
    if (key === `voice.${kind}`) choice.set(newValue ?? "");
});
