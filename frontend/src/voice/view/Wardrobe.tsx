import { useEffect, useState } from "preact/hooks";

import { messageOf } from "../../api/http";
import { IconButton } from "../../controls/Button";
import { Callout } from "../../controls/Callout";
import { Choice } from "../../controls/Choice";
import { Dialog } from "../../controls/Dialog";
import { Icon } from "../../controls/Icon";
import { useStore } from "../../state/store";
import { t } from "../../words";
import { POSES, type Slot, keepPicture, loadPictures, pictures, removePicture } from "../avatar/pictures";
import { appearance } from "../choices";
import { EMOTIONS } from "../protocol";
import { v } from "../words";

const picker = Object.assign(document.createElement("input"), {
  type: "file",
  accept: "image/png,image/jpeg,image/webp,image/gif,image/avif",
});

function Hanger({ slot, label, run }: { slot: Slot; label: string; run: (action: Promise<void>) => void }) {
  const url = useStore(pictures).get(slot);
  function pick() {
    picker.value = ""; // So that the same file can be picked again.
    picker.onchange = () => {
      const file = picker.files?.[0];
      if (file) run(keepPicture(slot, file).then(() => appearance.set("own")));
    };
    picker.click();
  }
  return (
    <td>
      <button class="hanger" aria-label={label} title={label} onClick={pick}>
        {url ? <img src={url} alt="" /> : <Icon name="plus" />}
      </button>
      {url && (
        <IconButton
          class="small"
          icon="close"
          label={t.remove(label)}
          onClick={() => run(removePicture(slot))}
        />
      )}
    </td>
  );
}

export function Wardrobe() {
  const [error, setError] = useState("");
  function run(action: Promise<void>) {
    setError("");
    action.catch((failure: unknown) => setError(messageOf(failure)));
  }
  useEffect(() => run(loadPictures()), []);
  return (
    <Dialog title={v.avatar} class="preferences wardrobe">
      <Choice label={v.appearance} options={v.appearances} store={appearance} />
      <small>{v.picturesHelp}</small>
      {error && <Callout level="error">{error}</Callout>}
      <table>
        <thead>
          <tr>
            <td />
            {POSES.map((pose) => (
              <th>{v.poses[pose]}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {EMOTIONS.map((emotion) => (
            <tr>
              <th>{v.emotions[emotion]}</th>
              {POSES.map((pose) => (
                <Hanger
                  slot={`${emotion}.${pose}`}
                  label={`${v.emotions[emotion]}: ${v.poses[pose]}`}
                  run={run}
                />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  );
}
