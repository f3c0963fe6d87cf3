import { useState } from "preact/hooks";

import { download, messageOf, send } from "../api/http";
import type { Memory } from "../api/types";
import { itemUrl, withQuery } from "../api/urls";
import { ProfilePicker } from "../chat/model";
import { IconButton, Segments } from "../controls/Button";
import { Callout, Snippet } from "../controls/Callout";
import { SearchField, TextField } from "../controls/fields";
import { TopBar } from "../controls/TopBar";
import { chosenProfile } from "../state/app";
import { listVersion } from "../state/live";
import { useResource, useSettled } from "../state/resource";
import { saved, useSavedText } from "../state/saved";
import { useStore } from "../state/store";
import { attempt, tell } from "../state/toasts";
import { t } from "../words";
import { moment } from "../words/format";
import { DeleteButton, EditButton } from "./buttons";

const PAGE = 50;

function Row({ memory, profile, reload }: { memory: Memory; profile: string | null; reload: () => void }) {
  const { text, kind, speaker, source, pinned, time } = memory;
  const url = withQuery(itemUrl("memories", memory.id), { profile });
  const change = (fields: object) => send("PATCH", url, fields).then(reload);
  async function erase() {
    const { similar } = await send<{ similar: string[] }>("DELETE", url);
    if (similar.length > 0) tell(t.similarFactStays, "warning");
    reload();
  }
  return (
    <li>
      <div class="item-text">
        <p>{text}</p>
        <small>
          {pinned && <span class="tag accent">{t.pinned}</span>}
          {source !== "person" && <span class="tag caution">{t.sources[source]}</span>}
          {[t.memoryKind[kind], { user: t.you, assistant: t.assistant }[speaker] ?? speaker, moment(time)]
            .filter(Boolean)
            .join(" · ")}
        </small>
      </div>
      <IconButton
        icon="pin"
        label={t.pin}
        pressed={pinned}
        onClick={() => attempt(change({ pinned: !pinned }))}
      />
      <EditButton text={text} save={(edited) => change({ text: edited })} />
      <DeleteButton title={t.forget} text={text} action={erase} />
    </li>
  );
}

/** One page, and on request the next. Each asks again when `version` changes. */
function Page(props: {
  url: string;
  offset: number;
  profile: string | null;
  version: string;
  reload: () => void;
  ifEmpty: string;
}) {
  const { url, offset, profile, version, reload } = props;
  const { value, error } = useResource<{ memories: Memory[]; more: boolean }>(
    `${url}&offset=${offset}`,
    version,
  );
  const [hasNext, setNext] = useState(false);
  if (error) return <li class="hint">{error}</li>;
  if (!value) return null;
  if (offset === 0 && value.memories.length === 0) return <li class="hint">{props.ifEmpty}</li>;
  return (
    <>
      {value.memories.map((memory) => (
        <Row key={memory.id} memory={memory} profile={profile} reload={reload} />
      ))}
      {value.more && hasNext && <Page {...props} offset={offset + PAGE} />}
      {value.more && !hasNext && (
        <li>
          <button class="more" onClick={() => setNext(true)}>
            {t.showMore}
          </button>
        </li>
      )}
    </>
  );
}

function Memories({ profile }: { profile: string | null }) {
  const [typed, setTyped] = useSavedText("new-memory");
  const [search, setSearch] = useState("");
  const [kind, setKind] = useState("");
  const [changes, setChanges] = useState(0);
  const reload = () => setChanges((count) => count + 1);
  const q = useSettled(search.trim());
  const url = withQuery("/api/memories", { profile, q, kind, limit: PAGE });

  function add() {
    const text = typed.trim();
    if (!text) return;
    setTyped("");
    send("POST", withQuery("/api/memories", { profile }), { text }).then(reload, (error: unknown) => {
      setTyped([text, saved("new-memory", "sessionStorage")].join(" ").trim()); // With what was typed meanwhile.
      tell(messageOf(error), "warning");
    });
  }
  return (
    <>
      <div class="row">
        <TextField
          label={t.newMemory}
          placeholder={t.newMemory}
          value={typed}
          onChange={setTyped}
          onEnter={add}
        />
        <button class="button primary" disabled={!typed.trim()} onClick={add}>
          {t.add}
        </button>
      </div>
      <section>
        <div class="row filters">
          <SearchField label={t.searchMemory} value={search} onChange={setSearch} />
          <Segments label={t.kind} options={t.memoryKinds} value={kind} onChange={setKind} />
        </div>
        <ul class="items" aria-label={t.memory}>
          <Page
            url={url}
            offset={0}
            profile={profile}
            version={`${changes}.${useStore(listVersion)}`}
            reload={reload}
            ifEmpty={q || kind ? t.nothingFound : t.noMemories}
          />
        </ul>
      </section>
    </>
  );
}

export function MemoryView() {
  const profile = useStore(chosenProfile);
  const trial = useResource(withQuery("/api/memories", { profile, limit: 1 }));
  const isOff = trial.status === 409;
  return (
    <div class="view">
      <TopBar title={t.memory}>
        <ProfilePicker />
        {!isOff && (
          <IconButton
            icon="download"
            label={t.export}
            onClick={() => download(withQuery("/api/memories/export", { profile }))}
          />
        )}
      </TopBar>
      <div class="scroller">
        <div class="column page">
          {isOff ? (
            <Callout level="info">
              <p>{t.memoryOff}</p>
              <Snippet text={"[memory]\nenabled = true"} />
            </Callout>
          ) : (
            <Memories profile={profile} />
          )}
        </div>
      </div>
    </div>
  );
}
