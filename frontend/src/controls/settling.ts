// A control that has just appeared or moved takes no click: the click was aimed at what was there before.
// This watches the whole document, so that no control has to ask for it. The keyboard is never held.

const SETTLING_MS = 500; // The usual limit of a double click.
const TOLERANCE_PX = 4;
/** A list scrolls to its end a frame after it has grown. */
const FRAMES_A_CHANGE = 2;

const CONTROLS = "button, a[href], select, [type=checkbox], label:has([type=checkbox]), dialog, .scrim";
/** The styles let the pointer pass through whatever has this attribute. */
const HELD = "data-settling";
/** One element may be drawn again for another purpose, which these then tell. */
const NAMING = ["aria-label", "title", "href"];

interface Placement {
  box: DOMRect;
  name: string;
}

let known = new Map<Element, Placement>();
const releases = new WeakMap<Element, ReturnType<typeof setTimeout>>();
let framesLeft = 0;
let isLookDue = false;

function hold(control: Element) {
  const release = () => control.removeAttribute(HELD);
  control.toggleAttribute(HELD, true);
  clearTimeout(releases.get(control));
  releases.set(control, setTimeout(release, SETTLING_MS));
}

/** Null for one that is out of view, as most of a long list are. */
function placementOf(control: Element, windowHeight: number): Placement | null {
  const box = control.getBoundingClientRect();
  if (box.width === 0 || box.bottom < 0 || box.top > windowHeight) return null;
  // A dialog's backdrop covers the window, and closes it when clicked.
  const reach = control instanceof HTMLDialogElement ? new DOMRect(0, 0, innerWidth, windowHeight) : box;
  return { box: reach, name: NAMING.map((attribute) => control.getAttribute(attribute)).join() };
}

function isSame(one: Placement, other: Placement): boolean {
  return (
    one.name === other.name && Math.hypot(one.box.x - other.box.x, one.box.y - other.box.y) <= TOLERANCE_PX
  );
}

function overlaps(one: DOMRect, other: DOMRect): boolean {
  return one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
}

/** Unless the page has changed, what moved was scrolled by the user, who knows where it went. */
function look() {
  const seen = new Map<Element, Placement>();
  const hasChanged = framesLeft > 0;
  const windowHeight = innerHeight;
  for (const control of document.querySelectorAll(CONTROLS)) {
    const now = placementOf(control, windowHeight);
    if (!now) continue;
    const before = known.get(control);
    const stayed = before !== undefined && isSame(before, now);
    seen.set(control, stayed ? before : now); // So that small steps add up.
    if (hasChanged && !stayed) hold(control);
  }
  if (hasChanged) {
    // What lay under a dialog or a menu appears when that goes.
    const gone = [...known].filter(
      ([control]) => !seen.has(control) && control.getClientRects().length === 0,
    );
    for (const [control, { box }] of seen) {
      if (gone.some(([, was]) => overlaps(box, was.box))) hold(control);
    }
  }
  known = seen;
}

function lookSoon() {
  if (isLookDue) return;
  isLookDue = true;
  requestAnimationFrame(() => {
    isLookDue = false;
    look();
    framesLeft = Math.max(0, framesLeft - 1);
    if (framesLeft > 0) lookSoon();
  });
}

function noteChange() {
  framesLeft = FRAMES_A_CHANGE;
  lookSoon();
}

/** For a press that comes between a change and the next frame, when the styles do not hold it yet. */
function screen(event: MouseEvent) {
  if (event.type === "click" && event.detail === 0) return; // By a key, or by a script of ours.
  if (isLookDue) look();
  if (!(event.target instanceof Element) || !event.target.closest(`[${HELD}]`)) return;
  event.preventDefault();
  event.stopPropagation();
}

export function holdUnsettledControls() {
  new MutationObserver(noteChange).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: [...NAMING, "class", "hidden", "open"],
  });
  // An image that has loaded, and a field that has grown, move what follows them.
  for (const type of ["load", "input"]) document.addEventListener(type, noteChange, true);
  addEventListener("resize", noteChange);
  for (const type of ["scroll", "animationend"]) document.addEventListener(type, lookSoon, true);
  for (const type of ["pointerdown", "mousedown", "click"] as const) addEventListener(type, screen, true);
}
