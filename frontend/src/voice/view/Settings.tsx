import { Choice, ThemeAndLanguage } from "../../controls/Choice";
import { Dialog, openDialog } from "../../controls/Dialog";
import { t } from "../../words";
import { captions, consent, output, pause, talkMode } from "../choices";
import { v } from "../words";
import { AvatarImages } from "./AvatarImages";

export function Settings() {
  return (
    <Dialog title={t.preferences} class="preferences">
      <Choice label={v.talkMode} options={v.talkModes} store={talkMode} />
      <Choice label={v.pause} options={v.pauses} store={pause} />
      <Choice label={v.output} options={v.outputs} store={output} />
      <small>{v.outputHelp}</small>
      <section>
        <h3>{v.whenAsked}</h3>
        <Choice label={v.cameraOrScreen} options={v.consents} store={consent.camera} />
        <Choice label={v.switches.microphone} options={v.consents} store={consent.microphone} />
        <small>{v.consentHelp}</small>
      </section>
      <section>
        <div class="row">
          {v.avatar}
          <button class="button" onClick={() => openDialog(<AvatarImages />)}>
            {v.changeImages}
          </button>
        </div>
        <Choice label={v.captions} options={v.captionChoices} store={captions} />
        <ThemeAndLanguage />
      </section>
    </Dialog>
  );
}
