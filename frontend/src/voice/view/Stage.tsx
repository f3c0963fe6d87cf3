import { IconButton } from "../../controls/Button";
import { usePart, useStore } from "../../state/store";
import { t } from "../../words";
import { Avatar } from "../avatar/Avatar";
import { facing, hasSeveralCameras, videoSource, turnCamera, video } from "../camera";
import { usePhase } from "../phase";
import { activity } from "../reply";
import { v } from "../words";

function mountVideo(holder: HTMLElement | null) {
  holder?.prepend(video);
}

function Preview() {
  const source = useStore(videoSource);
  const isMirror = useStore(facing) === "user" && source === "camera";
  const canTurn = useStore(hasSeveralCameras) && source === "camera";
  return (
    <figure class={isMirror ? "preview mirror" : "preview"} aria-label={v.preview} hidden={!source}>
      <div ref={mountVideo} />
      {canTurn && <IconButton class="small" icon="retry" label={v.turnCamera} onClick={turnCamera} />}
    </figure>
  );
}

export function Stage() {
  const phase = usePhase();
  const tool = usePart(activity, (now) => now.tool);
  const tools: Record<string, string> = { ...t.tools, ...v.tools };
  return (
    <div class="stage">
      <div class="spot">
        <Avatar phase={phase} />
      </div>
      <p class="phase" role="status" data-phase={phase}>
        {v.phases[phase]}
        {phase === "working" && tool && ` · ${tools[tool] ?? tool}`}
      </p>
      <Preview />
    </div>
  );
}
