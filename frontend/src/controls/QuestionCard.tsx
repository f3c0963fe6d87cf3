import type { Question } from "../api/events";
import { revealed } from "../text/output";
import { t } from "../words";
import { Icon } from "./Icon";

/** It never takes the focus: an Enter that was meant for the message box must not approve anything. */
export function QuestionCard({ question, reply }: { question: Question; reply: (yes: boolean) => void }) {
  const { ask, yes } = t.questions[question.kind];
  return (
    <section class="question" aria-label={ask}>
      <p class="ask" role="alert">
        <Icon name={question.kind === "start_server" || question.kind === "download" ? "info" : "shield"} />
        {ask}
      </p>
      <pre>
        <b>{revealed(question.subject)}</b>
        {question.details.map((detail) => `\n${revealed(detail)}`)}
      </pre>
      <div class="row">
        <button class="button" onClick={() => reply(false)}>
          {t.no}
        </button>
        <button class="button primary" onClick={() => reply(true)}>
          {yes}
        </button>
      </div>
    </section>
  );
}
