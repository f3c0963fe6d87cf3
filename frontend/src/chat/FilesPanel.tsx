import type { Conversation, WorkspaceFile } from "../api/types";
import { conversationUrl } from "../api/urls";
import { IconButton } from "../controls/Button";
import { Snippet } from "../controls/Callout";
import { Icon } from "../controls/Icon";
import { pure } from "../controls/pure";
import { live } from "../state/live";
import { useResource } from "../state/resource";
import { usePart } from "../state/store";
import { isImage } from "../text/paths";
import { t } from "../words";
import { byteSize, moment } from "../words/format";
import { FileLink } from "./files";
import { DownloadLink } from "./FileViewer";

const Row = pure(({ conversation, path, size, modified }: WorkspaceFile & { conversation: string }) => (
  <li>
    <FileLink path={path} class="file">
      <Icon name={isImage(path) ? "image" : "file"} />
      <span>
        {path}
        <small>
          {byteSize(size)} · {moment(modified)}
        </small>
      </span>
    </FileLink>
    <DownloadLink conversation={conversation} path={path} />
  </li>
));

export function FilesPanel({ conversation, onClose }: { conversation: Conversation; onClose: () => void }) {
  const version = usePart(live, ({ filesVersion }) => filesVersion);
  const url = conversationUrl(conversation.id, "files");
  const { value, error } = useResource<{ files: WorkspaceFile[]; more: boolean }>(url, version);

  return (
    <aside
      class="files"
      aria-label={t.files}
      onKeyDown={({ key }) => {
        if (key === "Escape") onClose();
      }}
    >
      <header>
        <h2>{t.files}</h2>
        <IconButton id="close-files" icon="close" label={t.close} onClick={onClose} />
      </header>
      <ul>
        {value?.files.map((file) => (
          <Row key={file.path} conversation={conversation.id} {...file} />
        ))}
      </ul>
      {error && <p class="hint">{error}</p>}
      {value?.files.length === 0 && <p class="hint">{t.noFiles}</p>}
      {value?.more && <p class="hint">{t.filesCut}</p>}
      <Snippet text={conversation.folder} />
    </aside>
  );
}
