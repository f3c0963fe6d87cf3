import { save, saved } from "./saved";
import { Store } from "./store";

/** An empty value leaves the choice to the system or the settings. */
export function preference(name: string): Store<string> {
  const store = new Store(saved(name));
  store.subscribe(() => save(name, store.value));
  return store;
}

export const theme = preference("theme");
export const language = preference("language");
export const sidebar = preference("sidebar");

export function followTheme() {
  const apply = () => (document.documentElement.dataset.theme = theme.value);
  apply();
  theme.subscribe(apply);
}
