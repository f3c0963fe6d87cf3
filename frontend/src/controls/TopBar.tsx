import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";

import { connection } from "../api/http";
import { focusSoon, showSidebar, useSidebarShown } from "../state/layout";
import { usePart, useStore } from "../state/store";
import { toasts } from "../state/toasts";
import { t } from "../words";
import { IconButton } from "./Button";

export function TopBar({ title, children }: { title: string; children?: ComponentChildren }) {
  // Without permission to notify, the title is all that a hidden tab can show.
  const mark = usePart(toasts, (all) => (all.some(({ stays }) => stays) ? "● " : ""));
  useEffect(() => {
    document.title = `${mark}${title} · local-automata`;
  }, [mark, title]);

  function open() {
    showSidebar(true);
    focusSoon("hide-sidebar");
  }
  return (
    <>
      <header class="top-bar">
        {!useSidebarShown() && (
          <IconButton id="show-sidebar" icon="sidebar" label={t.showSidebar} onClick={open} />
        )}
        <h1>{title}</h1>
        {children}
      </header>
      {useStore(connection) === "offline" && (
        <p class="offline" role="alert">
          {t.offline}
        </p>
      )}
    </>
  );
}
