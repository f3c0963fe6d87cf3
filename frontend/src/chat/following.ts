import { useLayoutEffect, useRef, useState } from "preact/hooks";

const NEAR_END_PX = 24;

/** Keeps the end of a growing list in view, until the user scrolls away from it or unfolds something. */
export function useFollowing() {
  const scroller = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const [isAway, setAway] = useState(false);

  function jumpToEnd() {
    follows.current = true;
    setAway(false);
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box?.firstElementChild) return undefined;
    let lastTop = box.scrollTop;
    const look = () => {
      if (box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PX) follows.current = true;
      else if (box.scrollTop < lastTop) follows.current = false;
      lastTop = box.scrollTop;
      setAway(!follows.current);
    };
    const resized = new ResizeObserver(() => {
      if (follows.current) box.scrollTop = box.scrollHeight;
      look();
    });
    resized.observe(box);
    resized.observe(box.firstElementChild);
    box.onscroll = look;
    // While text streams in, a small step up would be undone before its scroll event came.
    const leave = ({ deltaY }: WheelEvent) => {
      if (deltaY < 0 && box.scrollTop > 0) follows.current = false;
    };
    box.addEventListener("wheel", leave, { passive: true });
    const hold = ({ target }: Event) => {
      if (target instanceof Element && target.closest("[aria-expanded=false]")) follows.current = false;
    };
    box.addEventListener("click", hold, { capture: true });
    return () => resized.disconnect();
  }, []);

  return { scroller, isAway, jumpToEnd };
}
