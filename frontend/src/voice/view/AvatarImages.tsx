import { useEffect, useState } from "preact/hooks";

import { messageOf } from "../../api/http";
import { IconButton } from "../../controls/Button";
import { Callout } from "../../controls/Callout";
import { Choice } from "../../controls/Choice";
import { Dialog } from "../../controls/Dialog";
import { Icon } from "../../controls/Icon";
import { useStore } from "../../state/store";
import { t } from "../../words";
import { POSES, type Slot, saveImage, loadImages, images, removeImage } from "../avatar/images";
import { appearance } from "../choices";
import { EMOTIONS } from "../protocol";
import { v } from "../words";

const picker = Object.assign(document.createElement("input"), {
  type: "file",
  accept: "image/png,image/jpeg,image/webp,image/gif,image/avif",
});

function ImageSlot({
  slot,
  label,
  run,
}: {
  slot: Slot;
  label: string;
  run: (action: Promise<void>) => void;
}) {
  const url = useStore(images).get(slot);
  function pick() {
    picker.value = ""; // So that the same file can be picked again.
    picker.onchange = () => {
      const file = picker.files?.[0];
      if (file) run(saveImage(slot, file).then(() => appearance.set("own")));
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
          onClick={() => run(removeImage(slot))}
        />
      )}
    </td>
  );
}

export function AvatarImages() {
  const [error, setError] = useState("");
  function run(action: Promise<void>) {
    setError("");
    action.catch((failure: unknown) => setError(messageOf(failure)));
  }
  useEffect(() => run(loadImages()), []);
  return (
    <Dialog title={v.avatar} class="preferences avatar-images">
      <Choice label={v.appearance} options={v.appearances} store={appearance} />
      <small>{v.imagesHelp}</small>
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
                <ImageSlot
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
