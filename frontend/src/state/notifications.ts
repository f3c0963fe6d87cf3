import type { Announcement, Question } from "../api/events";
import { revealed } from "../text/output";
import { t } from "../words";
import { chatLink, go } from "./route";
import { Store } from "./store";
import { type Toast, dismiss, show } from "./toasts";

export const notificationCount = new Store(0);
export const permission = new Store("Notification" in window ? Notification.permission : "denied");

export async function askPermission() {
  permission.set(await Notification.requestPermission());
}

/** In the page, and on the desktop if the page is not in front. */
function notify(toast: Toast) {
  const { key, level, title, text, link } = toast;
  show({ ...toast, stays: true });
  if (!("Notification" in window) || Notification.permission !== "granted" || document.hasFocus()) return;
  try {
    // With the tag, several tabs show one between them.
    const options = { body: text, tag: key, requireInteraction: level === "urgent" };
    new Notification(title || "local-automata", options).onclick = () => {
      window.focus();
      if (link) go(link);
    };
  } catch {
    // Phones allow this only to a service worker. The toast is there.
  }
}

export function announce({ key, level, title, text }: Announcement) {
  notify({ key, level, title, text });
  notificationCount.update((count) => count + 1);
}

/** Each conversation's latest question that this tab has shown, since every new stream tells of it again. */
const shownQuestions = new Map<string, string>();

export function noteQuestionShown(conversation: string, { id }: Question) {
  shownQuestions.set(conversation, id);
}

export function callToQuestion(conversation: string, question: Question) {
  if (shownQuestions.get(conversation) === question.id) return;
  noteQuestionShown(conversation, question);
  const link = chatLink(conversation);
  notify({ key: link, level: "info", title: t.waitsForYou, text: revealed(question.subject), link });
}

export function withdrawCallTo(conversation: string) {
  dismiss(chatLink(conversation));
}
