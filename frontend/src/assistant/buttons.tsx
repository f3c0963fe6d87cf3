// The buttons at the end of a job's, a list item's or a memory's row.
import { IconButton } from "../controls/Button";
import { Confirm, EditText, openDialog } from "../controls/Dialog";
import { t } from "../words";

export function EditButton({ text, save }: { text: string; save: (text: string) => Promise<unknown> }) {
  const dialog = <EditText multiline title={t.edit} label={t.itemText} text={text} action={save} />;
  return <IconButton icon="pencil" label={t.edit} onClick={() => openDialog(dialog)} />;
}

export function DeleteButton(props: { title: string; text: string; action: () => Promise<unknown> }) {
  const dialog = <Confirm {...props} verb={t.delete} />;
  return <IconButton icon="trash" label={t.delete} onClick={() => openDialog(dialog)} />;
}
