import { render } from "preact";

import { get } from "../api/http";
import { takeKeyFromAddress } from "../api/key";
import type { Info } from "../api/types";
import { holdUnsettledControls } from "../controls/settling";
import { followTheme, language } from "../state/preferences";
import { attempt } from "../state/toasts";
import { loadImages } from "./avatar/images";
import { appearance } from "./choices";
import { startSession } from "./session";
import { link } from "./socket";
import { VoicePage } from "./view/VoicePage";
import { setVoiceLanguage } from "./words";

async function start() {
  // Without an answer the page opens all the same: it says why, and keeps trying.
  const info = await get<Info>("/api/info").catch(() => undefined);
  setVoiceLanguage(language.value || (info?.language ?? navigator.language));
  if (info && !info.edge) link.set("off");
  if (appearance.value === "own") attempt(loadImages());
  startSession();
  render(<VoicePage hasChat={info?.chat ?? false} />, document.body);
}

takeKeyFromAddress();
holdUnsettledControls();
followTheme();
void start();
