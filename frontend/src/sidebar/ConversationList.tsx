import { useEffect, useState } from "preact/hooks";

import type { Conversation } from "../api/types";
import { withQuery } from "../api/urls";
import { Spinner } from "../controls/Icon";
import { Menu } from "../controls/Menu";
import { useInfo } from "../state/app";
import { listVersion, retitle } from "../state/live";
import { useResource } from "../state/resource";
import { chatLink } from "../state/route";
import { useStore } from "../state/store";
import { t } from "../words";
import { daysAgo } from "../words/format";
import { conversationMenu } from "./menu";

const PAGE = 100;
const MAX_LISTED = 10_000;

function ageOf({ updated }: Conversation): string {
  const days = daysAgo(updated);
  if (days <= 1) return days === 1 ? t.ages.yesterday : t.ages.today;
  if (days <= 7) return t.ages.week;
  return days <= 30 ? t.ages.month : t.ages.older;
}

function Row(props: { conversation: Conversation; isCurrent: boolean; isMain: boolean }) {
  const { id, busy, excerpt } = props.conversation;
  const title = props.isMain ? t.assistant : props.conversation.title || t.newChat;
  return (
    <li class={props.isCurrent ? "current" : undefined}>
      <a href={chatLink(id)} title={title} aria-current={props.isCurrent && "page"}>
        <span>{title}</span>
        {excerpt && <small>{excerpt}</small>}
      </a>
      {busy && <Spinner label={t.stages.working} />}
      <Menu label={t.actionsFor(title)} items={conversationMenu(props.conversation, props.isMain)} />
    </li>
  );
}

export function ConversationList({
  search,
  current,
}: {
  search: string;
  current: string | null | undefined;
}) {
  const { main } = useInfo();
  const [limit, setLimit] = useState(PAGE);
  const url = withQuery("/api/conversations", { q: search, limit });
  const { value, error } = useResource<{ conversations: Conversation[] }>(url, useStore(listVersion));
  useEffect(() => value?.conversations.forEach(({ id, title }) => retitle(id, title)), [value]);
  const listed = value?.conversations.filter(({ id }) => search || id !== main) ?? [];
  return (
    <div class="conversations">
      {[...new Set(listed.map(ageOf))].map((age) => (
        <section key={age}>
          <h2>{age}</h2>
          <ul>
            {listed
              .filter((conversation) => ageOf(conversation) === age)
              .map((item) => (
                <Row
                  key={item.id}
                  conversation={item}
                  isCurrent={item.id === current}
                  isMain={item.id === main}
                />
              ))}
          </ul>
        </section>
      ))}
      {value && listed.length === 0 && <p class="hint">{search ? t.nothingFound : t.noChats}</p>}
      {!value && error && <p class="hint">{error}</p>}
      {value?.conversations.length === limit && limit < MAX_LISTED && (
        <button class="place" onClick={() => setLimit(Math.min(limit * 2, MAX_LISTED))}>
          {t.showMore}
        </button>
      )}
    </div>
  );
}
