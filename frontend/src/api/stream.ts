import type { StreamEvent } from "./events";
import { Refusal, connection, request } from "./http";
import { withQuery } from "./urls";

/** So many turns and announcements come at a time. */
export const PART_SIZE = 40;

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;

/** EventSource does not say why it failed, so the same request is made once more, and dropped. */
async function refusalOf(url: string): Promise<Refusal | null> {
  try {
    await (await request(url)).body?.cancel();
    return null;
  } catch (error) {
    return error instanceof Refusal ? error : null;
  }
}

/** Listens, and connects again whenever the stream breaks, until `stop` is triggered. */
export function listen(conversation: string | null, handle: (event: StreamEvent) => void, stop: AbortSignal) {
  const url = withQuery("/api/events", { conversation, last: conversation && PART_SIZE });
  let source: EventSource | undefined;
  let pause = FIRST_PAUSE_MS;

  async function recover() {
    source?.close();
    const refusal = await refusalOf(url);
    if (stop.aborted || refusal?.status === 401) return;
    if (refusal?.status === 404) {
      connection.set("online");
      handle({ type: "deleted" });
      return;
    }
    if (pause > FIRST_PAUSE_MS) connection.set("offline");
    setTimeout(connect, pause);
    pause = Math.min(pause * 2, LONGEST_PAUSE_MS);
  }

  function connect() {
    if (stop.aborted) return;
    source = new EventSource(url);
    source.onopen = () => {
      pause = FIRST_PAUSE_MS;
      connection.set("online");
      handle({ type: "conversations_changed" }); // It may have, while nobody listened.
    };
    source.onmessage = (message: MessageEvent<string>) => handle(JSON.parse(message.data) as StreamEvent);
    source.onerror = () => void recover();
  }

  stop.addEventListener("abort", () => source?.close());
  connect();
}
