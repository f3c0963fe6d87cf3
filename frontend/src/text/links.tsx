import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";

import { FileLink, WorkspaceContext, FileImage, ShownImages } from "../chat/files";
import { Icon } from "../controls/Icon";
import { t } from "../words";
import { fileNamedBy, isImage, isWebLink } from "./paths";

/** Outside a conversation, as in the captions of the voice page, there are no files. */
function useFileNamedBy(target: string): string | null {
  const { conversation, directory } = useContext(WorkspaceContext);
  return conversation ? fileNamedBy(target, directory) : null;
}

/** Leads to the web or to a file of the conversation. With any other target it is only text. */
export function Link({ target, children }: { target: string; children: ComponentChildren }) {
  const path = useFileNamedBy(target);
  if (path !== null) return <FileLink path={path}>{children}</FileLink>;
  if (!isWebLink(target)) return <>{children}</>;
  return (
    <a href={target} title={target} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

/** A remote image becomes a link: to load it would send its URL, and whatever a model put there, away. */
export function Image({ target, label }: { target: string; label: string }) {
  const path = useFileNamedBy(target);
  const shown = useContext(ShownImages).split("\n");
  if (path !== null && isImage(path) && !shown.includes(path)) return <FileImage path={path} label={label} />;
  return (
    <Link target={target}>
      <Icon name="image" /> {label || (path ?? t.image)}
    </Link>
  );
}
