import { useState } from "preact/hooks";

import type { PlanItem } from "../api/events";
import { Callout } from "../controls/Callout";
import { Icon } from "../controls/Icon";
import { pure } from "../controls/pure";
import type { Block, Call, Work } from "../state/work";
import { Markdown } from "../text/Markdown";
import { t } from "../words";
import { CallCard, DraftCard } from "./CallCard";
import { FileImage } from "./files";

const PLAN_ICONS = { pending: "circle", active: "current", done: "checked" } as const;
const MAX_IMAGES = 12;

function Reasoning({ text, growing }: { text: string; growing: boolean }) {
  const [isOpen, setOpen] = useState(false);
  const excerpt = growing ? text.slice(-400).trim().split("\n").at(-1) : text.trim().slice(0, 200);
  return (
    <section class={growing ? "reasoning growing" : "reasoning"}>
      <button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon name="chevron" />
        <b>{t.reasoning}</b>
        {!isOpen && (
          <span class="excerpt" aria-hidden="true">
            <span>{excerpt}</span>
          </span>
        )}
      </button>
      {isOpen && <Markdown text={text} growing={growing} />}
    </section>
  );
}

export function planProgress(items: PlanItem[]): string {
  return `${items.filter(({ state }) => state === "done").length}/${items.length}`;
}

function Plan({ items }: { items: PlanItem[] }) {
  return (
    <section class="card plan" aria-label={t.plan}>
      <div class="card-title">
        <Icon name="list" />
        <b>{t.plan}</b>
        <span class="summary">{planProgress(items)}</span>
      </div>
      <ol class="card-body">
        {items.map(({ text, state }) => (
          <li class={state}>
            <Icon name={PLAN_ICONS[state]} label={t.states[state]} />
            {text}
          </li>
        ))}
      </ol>
    </section>
  );
}

function CallView({ call, isLive }: { call: Call; isLive: boolean }) {
  if (call.name === "update_plan" && call.end?.ok !== false) return null; // The checklist stands for it.
  return (
    <CallCard call={call} isLive={isLive}>
      {call.subAgent && (
        <div class="sub-agent" role="group" aria-label={t.subAgent}>
          <WorkView work={call.subAgent} isLive={isLive && !call.end} ofSubAgent />
        </div>
      )}
    </CallCard>
  );
}

const BlockView = pure(({ block, isLive }: { block: Block; isLive: boolean }) => {
  switch (block.kind) {
    case "text":
      return <Markdown text={block.text} growing={isLive} />;
    case "reasoning":
      return <Reasoning text={block.text} growing={isLive} />;
    case "call":
      return <CallView call={block} isLive={isLive} />;
    case "plan":
      return <Plan items={block.items} />;
    case "steered":
      return <p class="bubble">{block.text}</p>;
    case "discarded":
      return <p class="aside">{t.discarded(block.text)}</p>;
    case "attempt":
      return (
        <Callout level="info">
          {block.limit ? t.attemptStarted(block.number, block.limit) : t.attemptRestored(block.number)}
        </Callout>
      );
    case "info":
      return <p class="aside">{block.text}</p>;
    case "warning":
      return <Callout level="warning">{block.text}</Callout>;
  }
});

export function Images({ paths, version }: { paths: string[]; version: string }) {
  if (paths.length === 0) return null;
  return (
    <div class="images">
      {paths.slice(0, MAX_IMAGES).map((path) => (
        <FileImage key={path} path={path} version={version} />
      ))}
      {paths.length > MAX_IMAGES && <p class="aside">{t.moreFiles(paths.length - MAX_IMAGES)}</p>}
    </div>
  );
}

/** Each image, and the index of the last call that made it. Only that version of the file is left. */
export function imagesOf({ blocks }: Work): Map<string, number> {
  return new Map(
    blocks.flatMap((block, at) => (block.kind === "call" ? block.images.map((path) => [path, at]) : [])),
  );
}

export function WorkView({
  work,
  isLive,
  ofSubAgent,
}: {
  work: Work;
  isLive: boolean;
  ofSubAgent?: boolean;
}) {
  const { blocks, draft, reply } = work;
  const makers = ofSubAgent ? null : imagesOf(work);
  const isStreaming = isLive && reply !== null && draft === null && reply.from < blocks.length;
  return (
    <>
      {blocks.map((block, at) =>
        block.kind === "call" ? (
          <>
            <BlockView block={block} isLive={isLive && !block.end} />
            <Images paths={block.images.filter((path) => makers?.get(path) === at)} version={`.${at}`} />
          </>
        ) : (
          <BlockView block={block} isLive={isStreaming && at === blocks.length - 1} />
        ),
      )}
      {isLive && draft && <DraftCard draft={draft} />}
    </>
  );
}
