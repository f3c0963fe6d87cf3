import { download, send } from "../api/http";
import type { Conversation } from "../api/types";
import { conversationUrl, withQuery } from "../api/urls";
import { Confirm, EditText, openDialog } from "../controls/Dialog";
import type { MenuItem } from "../controls/Menu";
import { moveDraft } from "../state/drafts";
import { live, retitle } from "../state/live";
import { chatLink, go } from "../state/route";
import { t } from "../words";

function askForTitle({ id, title }: Conversation) {
  async function rename(text: string) {
    await send("PATCH", conversationUrl(id), { title: text });
    retitle(id, text);
  }
  openDialog(<EditText title={t.rename} label={t.title} text={title} action={rename} />);
}

function askToDelete({ id, title }: Conversation) {
  async function remove() {
    await send("DELETE", conversationUrl(id));
    moveDraft(id, null);
    if (live.value.id === id) go(chatLink(null));
  }
  openDialog(
    <Confirm
      title={t.deleteChat}
      text={t.deleteChatHelp(title || t.newChat)}
      verb={t.delete}
      action={remove}
    />,
  );
}

function askToClear({ id }: Conversation) {
  const clear = () => send("DELETE", conversationUrl(id));
  openDialog(<Confirm title={t.clearChat} text={t.clearChatHelp} verb={t.clear} action={clear} />);
}

/** The main conversation keeps its name, and begins anew when it is cleared. */
export function conversationMenu(conversation: Conversation, isMain: boolean): MenuItem[] {
  const exportAs = (format: string) =>
    download(withQuery(conversationUrl(conversation.id, "export"), { format }));
  const exports: MenuItem[] = [
    { icon: "download", label: t.exportMarkdown, action: () => exportAs("markdown") },
    { icon: "download", label: t.exportJson, action: () => exportAs("json") },
  ];
  const removal: MenuItem = isMain
    ? { icon: "trash", label: t.clear, action: () => askToClear(conversation), dangerous: true }
    : { icon: "trash", label: t.delete, action: () => askToDelete(conversation), dangerous: true };
  if (conversation.unsent) return [removal];
  if (isMain) return [...exports, removal];
  return [{ icon: "pencil", label: t.rename, action: () => askForTitle(conversation) }, ...exports, removal];
}
