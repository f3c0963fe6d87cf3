import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { Icon, type IconName, Spinner } from "../controls/Icon";
import { pure } from "../controls/pure";
import type { Call, Draft } from "../state/work";
import { Code } from "../text/Code";
import { readDraft } from "../text/draft";
import { languageOfFile } from "../text/highlight";
import { withJobNotes } from "../text/jobNotes";
import { revealed } from "../text/output";
import { BLANK, textOf } from "../text/screen";
import { t } from "../words";
import { Arguments, Diff, LineCounts, Output } from "./details";

const ICONS = new Map<string, IconName>([
  ["read_file", "file"],
  ["write_file", "pencil"],
  ["edit_file", "pencil"],
  ["list_dir", "directory"],
  ["grep", "search"],
  ["glob", "search"],
  ["run_command", "terminal"],
  ["delegate", "branch"],
  ["ask_user", "chat"],
  ["update_plan", "list"],
  ["manage_state", "list"],
  ["remember", "memory"],
  ["recall", "memory"],
  ["update_memory", "memory"],
  ["remind", "clock"],
  ["read_calendar", "calendar"],
  ["change_calendar", "calendar"],
  ["notify_user", "bell"],
  ["web_search", "globe"],
  ["fetch_page", "globe"],
]);

/** They are above the message box, for as long as the job runs. */
const JOB_LINKS = /(?<=^job \d+) http:.*/;

/** Its result is then advice for the model. */
const wasDeclined = ({ end }: Call) => end?.is_declined === true;

function Title({ name, subject, isCheck }: { name: string; subject: string; isCheck?: boolean }) {
  const verb = isCheck ? t.check : Object.entries(t.tools).find(([tool]) => tool === name)?.[1];
  return (
    <>
      <Icon name={ICONS.get(name) ?? "tool"} />
      <b title={name}>{verb ?? (name || t.toolCall)}</b>
      <code>{revealed(subject)}</code>
    </>
  );
}

function Verdict({ call, isLive }: { call: Call; isLive: boolean }) {
  const { end } = call;
  if (!end)
    return isLive ? <Spinner label={t.stages.running} /> : <Icon name="alert" label={t.interrupted} />;
  const lines = /^\+(\d+) -(\d+)$/.exec(end.summary);
  const isRoutine = end.ok && end.summary === "exit 0";
  const summary = isRoutine ? "" : t.summary(end.summary.replace(JOB_LINKS, ""));
  const isSentence = (end.ok || wasDeclined(call)) && summary.length > 12;
  return (
    <>
      <span class={isSentence ? "summary sentence" : "summary"}>
        {lines ? <LineCounts added={Number(lines[1])} removed={Number(lines[2])} /> : summary}
      </span>
      {end.ok && <Icon name="check" label={t.states.done} />}
      {!end.ok && !wasDeclined(call) && <Icon name="close" label={t.failed} />}
    </>
  );
}

function Inside({ call }: { call: Call }) {
  const { end, name, subject } = call;
  if (end?.diff) return <Diff hunks={end.diff} path={subject} />;
  if (wasDeclined(call)) return <Arguments values={call.arguments} except={subject} />;
  const text = end?.result ?? textOf(call.output);
  if (name === "run_command") return <Output text={withJobNotes(text, t.jobNotes)} keep="last" />;
  return (
    <>
      <Arguments values={call.arguments} except={subject} />
      <Output text={text} keep={end ? "first" : "last"} />
    </>
  );
}

/** What a user would look at is open: changes, commands, and a sub-agent while it works. */
function opensByItself({ end, name, output, subAgent }: Call): boolean {
  if (subAgent) return !end;
  return name === "run_command" || output !== BLANK || Boolean(end?.diff);
}

/** `children` is the work of its sub-agent. */
export function CallCard({
  call,
  isLive,
  children,
}: {
  call: Call;
  isLive: boolean;
  children: ComponentChildren;
}) {
  const [choice, setChoice] = useState<boolean | null>(null);
  const isOpen = choice ?? (opensByItself(call) && !wasDeclined(call));
  return (
    <section
      class={call.end?.ok === false && !wasDeclined(call) ? "card failed" : "card"}
      data-tool={call.name}
    >
      <button class="card-title" aria-expanded={isOpen} onClick={() => setChoice(!isOpen)}>
        <Title name={call.name} subject={call.subject} isCheck={call.isCheck} />
        <Verdict call={call} isLive={isLive} />
        <Icon name="chevron" />
      </button>
      {isOpen && (
        <div class="card-body">
          {children}
          {(!call.subAgent || call.end?.ok === false) && <Inside call={call} />}
        </div>
      )}
    </section>
  );
}

export const DraftCard = pure(({ draft }: { draft: Draft }) => {
  const { name, subject, code } = readDraft(draft);
  return (
    <section class="card draft">
      <div class="card-title">
        <Title name={name} subject={subject} />
        <Spinner label={t.stages.call_draft} />
      </div>
      {code && (
        <div class="card-body tail">
          <Code code={code} language={languageOfFile(subject)} growing />
        </div>
      )}
    </section>
  );
});
