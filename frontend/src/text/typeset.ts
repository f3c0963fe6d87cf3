import temml from "temml";

/** Throws for TeX that is wrong. Without `trust`, Temml makes no links and loads no images. */
export function typesetInto(element: HTMLElement, tex: string, displayMode: boolean) {
  temml.render(tex, element, { displayMode, throwOnError: true, trust: false, maxSize: [20, 200] });
}
