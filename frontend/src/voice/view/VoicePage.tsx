import { useEffect } from "preact/hooks";

import { connection } from "../../api/http";
import { IconButton } from "../../controls/Button";
import { Snippet } from "../../controls/Callout";
import { DialogHost, openDialog } from "../../controls/Dialog";
import { Icon, Logo } from "../../controls/Icon";
import { Toasts } from "../../controls/Toasts";
import { Locked } from "../../Locked";
import { useStore } from "../../state/store";
import { t } from "../../words";
import { videoSource } from "../camera";
import { captions } from "../choices";
import { microphone } from "../listening";
import { endSession } from "../session";
import { link } from "../socket";
import { isWatching } from "../watching";
import { v } from "../words";
import { Captions, Typing } from "./Captions";
import { Controls } from "./Controls";
import { useKeys } from "./keys";
import { Notices } from "./Notices";
import { Pairing } from "./Pairing";
import { Settings } from "./Settings";
import { Stage } from "./Stage";

/** In the page, and in the title of its tab. */
function LiveSigns() {
  const source = useStore(videoSource);
  const signs = [
    useStore(microphone.stream) && v.live.microphone,
    source && v.live[source],
    useStore(isWatching) && v.live.watching,
  ].filter((sign) => typeof sign === "string");
  const title = signs.length > 0 ? `● ${signs.join(" · ")}` : `${t.voice} · local-automata`;
  useEffect(() => {
    document.title = title;
  }, [title]);
  return (
    <ul class="live-signs" aria-live="polite">
      {signs.map((sign) => (
        <li key={sign}>{sign}</li>
      ))}
    </ul>
  );
}

function Room({ hasChat }: { hasChat: boolean }) {
  useKeys();
  // No device stays on behind a page that has no sign for it.
  useEffect(() => endSession, []);
  const hasCaptions = useStore(captions) !== "hidden";
  return (
    <div class="voice">
      <header>
        {hasChat && (
          <a class="button" href="/">
            <Icon name="chat" />
            {v.chat}
          </a>
        )}
        <h1 class="unseen">{t.voice}</h1>
        <LiveSigns />
        {hasChat && <IconButton icon="tablet" label={v.pair} onClick={() => openDialog(<Pairing />)} />}
        <IconButton icon="sliders" label={t.preferences} onClick={() => openDialog(<Settings />)} />
      </header>
      <main class={hasCaptions ? "captioned" : undefined}>
        <Stage />
        <Controls />
        <div class="talk">
          {hasCaptions && <Captions />}
          <div class="foot">
            <Notices />
            <Typing />
          </div>
        </div>
      </main>
      <DialogHost />
      <Toasts />
    </div>
  );
}

function SwitchedOff({ hasChat }: { hasChat: boolean }) {
  return (
    <main class="welcome alone">
      <Logo />
      <h1>{v.off}</h1>
      <p>{v.offHelp}</p>
      <Snippet text={"[edge]\nenabled = true"} />
      <Snippet text="local-automata daemon" />
      {hasChat && (
        <a class="button" href="/">
          {v.chat}
        </a>
      )}
    </main>
  );
}

export function VoicePage({ hasChat }: { hasChat: boolean }) {
  const state = useStore(link);
  if (useStore(connection) === "unauthorized") return <Locked />;
  return state === "off" ? <SwitchedOff hasChat={hasChat} /> : <Room hasChat={hasChat} />;
}
