import { language, theme } from "../state/preferences";
import { type Store, useStore } from "../state/store";
import { t } from "../words";
import { Segments } from "./Button";

interface ChoiceProps {
  label: string;
  options: Record<string, string>;
  store: Store<string>;
  then?: () => void;
}

export function Choice({ label, options, store, then }: ChoiceProps) {
  function choose(value: string) {
    store.set(value);
    then?.();
  }
  return (
    <div class="row">
      {label}
      <Segments label={label} options={options} value={useStore(store)} onChange={choose} />
    </div>
  );
}

export function ThemeAndLanguage() {
  const languages = { "": t.automatic, en: "English", ja: "日本語" };
  return (
    <>
      <Choice label={t.theme} options={t.themes} store={theme} />
      <Choice label={t.language} options={languages} store={language} then={() => location.reload()} />
    </>
  );
}
