import { send } from "../api/http";
import type { ListItem } from "../api/types";
import { itemUrl } from "../api/urls";
import { Checkbox } from "../controls/fields";
import { useResource } from "../state/resource";
import { attempt } from "../state/toasts";
import { t } from "../words";
import { DeleteButton, EditButton } from "./buttons";

function Row({ item: { id, text, done }, reload }: { item: ListItem; reload: () => void }) {
  const change = (fields: object) => send("PATCH", itemUrl("lists", id), fields).finally(reload);
  const remove = () => send("DELETE", itemUrl("lists", id)).then(reload);
  return (
    <li>
      <label class={done ? "item-text done" : "item-text"}>
        <Checkbox checked={done} onChange={(checked) => attempt(change({ done: checked }))} />
        <p>{text}</p>
      </label>
      <EditButton text={text} save={(edited) => change({ text: edited })} />
      <DeleteButton title={t.deleteItem} text={text} action={remove} />
    </li>
  );
}

export function Lists({ version }: { version: string }) {
  const { value, error, reload } = useResource<{ items: ListItem[] }>("/api/lists", version);
  const items = value?.items ?? [];
  return (
    <section>
      <h2>{t.lists}</h2>
      {[...new Set(items.map(({ list }) => list))].map((name) => (
        <ul key={name} class="items dense" aria-label={name}>
          <li class="list-name">{name}</li>
          {items
            .filter(({ list }) => list === name)
            .map((item) => (
              <Row key={item.id} item={item} reload={reload} />
            ))}
        </ul>
      ))}
      {(error ?? value?.items.length === 0) && <p class="items hint">{error ?? t.noLists}</p>}
    </section>
  );
}
