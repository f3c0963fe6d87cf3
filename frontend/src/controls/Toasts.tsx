import { useEffect } from "preact/hooks";

import { useStore } from "../state/store";
import { type Toast, dismiss, toasts } from "../state/toasts";
import { t } from "../words";
import { IconButton } from "./Button";
import { Icon } from "./Icon";

function ToastView({ toast }: { toast: Toast }) {
  const { key, level, title, text, stays, link } = toast;
  useEffect(() => {
    const timer = stays ? undefined : setTimeout(() => dismiss(key), level === "info" ? 5000 : 12_000);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <div class={`toast ${level}`}>
      <Icon name={level !== "info" ? "alert" : stays ? "bell" : "checked"} />
      <div>
        {title && <strong>{title}</strong>}
        <p>{link ? <a href={link}>{text}</a> : text}</p>
      </div>
      <IconButton class="small" icon="close" label={t.close} onClick={() => dismiss(key)} />
    </div>
  );
}

export function Toasts() {
  return (
    <div class="toasts" aria-live="polite">
      {useStore(toasts).map((toast) => (
        <ToastView key={toast.key} toast={toast} />
      ))}
    </div>
  );
}
