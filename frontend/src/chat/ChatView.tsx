import { useMemo, useState } from "preact/hooks";

import type { Conversation } from "../api/types";
import { IconButton } from "../controls/Button";
import { Menu } from "../controls/Menu";
import { QuestionCard } from "../controls/QuestionCard";
import { TopBar } from "../controls/TopBar";
import { conversationMenu } from "../sidebar/menu";
import { chosenProfile, useInfo } from "../state/app";
import { focusSoon, isNarrow } from "../state/layout";
import { type Live, live } from "../state/live";
import { usePart, useStore } from "../state/store";
import { attempt } from "../state/toasts";
import { type Entry, entriesOf } from "../state/transcript";
import { t } from "../words";
import { answer, compact } from "./commands";
import { Composer } from "./Composer";
import { WorkspaceContext } from "./files";
import { FilesPanel } from "./FilesPanel";
import { useModel } from "./model";
import { Status } from "./Status";
import { TranscriptView } from "./TranscriptView";
import { Gone, Welcome } from "./Welcome";

function phaseOf({ id, conversation, isGone, state, transcript }: Live) {
  if (isGone) return "gone";
  if (id !== null && !conversation) return "opening";
  const isEmpty =
    transcript.past.length + state.waiting.length + state.unsent.length === 0 && !transcript.open;
  return isEmpty && !state.busy && !state.refused && !state.undone ? "empty" : "talking";
}

function isStored({ kind }: Entry): boolean {
  return kind === "turn" || kind === "announcement";
}

function ChatMenu({ conversation, isMain }: { conversation: Conversation; isMain: boolean }) {
  const hasEntries = usePart(live, ({ transcript }) => entriesOf(transcript).some(isStored));
  const unsent = !hasEntries && !conversation.folder;
  const summarise = {
    icon: "fold",
    label: t.compact,
    action: () => attempt(compact(conversation.id)),
  } as const;
  const items = conversationMenu({ ...conversation, unsent }, isMain);
  return <Menu label={t.chatActions} items={unsent ? items : [summarise, ...items]} />;
}

export function ChatView() {
  const info = useInfo();
  const id = usePart(live, (now) => now.id);
  const conversation = usePart(live, (now) => now.conversation);
  const { busy, question } = usePart(live, (now) => now.state);
  const phase = usePart(live, phaseOf);
  const chosen = useStore(chosenProfile) ?? info.profile;
  const model = useModel(conversation?.profile ?? chosen);
  const [wantsFiles, setWantsFiles] = useState(false);
  const directory = conversation?.folder ?? "";
  const place = useMemo(() => ({ conversation: id ?? "", directory }), [id, directory]);

  const isMain = id !== null && id === info.main;
  const title = isMain ? t.assistant : conversation?.title || (phase === "opening" ? "…" : t.newChat);
  const hasFiles = wantsFiles && conversation !== null && directory !== "";
  function toggleFiles() {
    setWantsFiles(!wantsFiles);
    focusSoon(wantsFiles ? "show-files" : "close-files");
  }
  return (
    <WorkspaceContext.Provider value={place}>
      <div class="view" inert={useStore(isNarrow) && hasFiles}>
        <TopBar title={title}>
          {directory && (
            <IconButton
              id="show-files"
              icon="directory"
              label={t.files}
              pressed={hasFiles}
              onClick={toggleFiles}
            />
          )}
          {conversation && (directory || phase === "talking") && (
            <ChatMenu conversation={conversation} isMain={isMain} />
          )}
        </TopBar>
        {phase === "gone" && <Gone id={id} />}
        {phase === "opening" && <div class="transcript" />}
        {phase === "empty" && <Welcome id={id} model={model} />}
        {phase === "talking" && id !== null && <TranscriptView key={id} id={id} />}
        {phase !== "gone" && (
          <div class="dock">
            {busy && <Status />}
            {question && id !== null && (
              <QuestionCard
                key={question.id}
                question={question}
                reply={(yes) => attempt(answer(id, question.id, yes))}
              />
            )}
            <Composer id={id} model={model} />
          </div>
        )}
      </div>
      {hasFiles && <FilesPanel key={id} conversation={conversation} onClose={toggleFiles} />}
    </WorkspaceContext.Provider>
  );
}
