// Showing the files of the conversation's folder. None of them ever becomes a document of this origin.

import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";

import { withKey } from "../api/key";
import { fileUrl } from "../api/urls";
import { openDialog } from "../controls/Dialog";
import { Icon } from "../controls/Icon";
import { FileViewer, PictureViewer } from "./FileViewer";

export const FolderContext = createContext({ conversation: "", folder: "" });

/** The paths of the pictures that this turn shows by itself, one a line. */
export const ShownPictures = createContext("");

/** A picture's URL tells its turn, since a browser shows a URL that it has seen without asking again. */
export const PictureVersion = createContext("");

export function FileLink({
  path,
  class: kind = "link",
  children,
}: {
  path: string;
  class?: string;
  children: ComponentChildren;
}) {
  const { conversation } = useContext(FolderContext);
  const open = () => openDialog(<FileViewer conversation={conversation} path={path} />);
  return (
    <button class={kind} title={path} onClick={open}>
      {children}
    </button>
  );
}

export function Picture({ path, label, version = "" }: { path: string; label?: string; version?: string }) {
  const url = fileUrl(useContext(FolderContext).conversation, path, {
    v: useContext(PictureVersion) + version,
  });

  const [broken, setBroken] = useState<string>();
  if (url === broken) {
    return (
      <FileLink path={path} class="chip">
        <Icon name="picture" />
        <span>{path}</span>
      </FileLink>
    );
  }
  return (
    <FileLink path={path} class="picture">
      <img src={withKey(url)} alt={label || path} onError={() => setBroken(url)} />
    </FileLink>
  );
}

export function AttachedPicture({ url, name }: { url: string; name: string }) {
  return (
    <button class="picture" title={name} onClick={() => openDialog(<PictureViewer url={url} name={name} />)}>
      <img src={withKey(url)} alt={name} />
    </button>
  );
}
