import { type RefObject, useEffect, useRef } from 'react';

const NEAR_END_PX = 40;

interface Scroll {
  /** For the only child of the element that scrolls. */
  content: RefObject<HTMLDivElement | null>;
  toEnd(): void;
}

/** Stays at the newest message as the content grows, unless the reader has scrolled up. */
export function useScroll(): Scroll {
  const content = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);

  useEffect(() => {
    const list = content.current;
    const frame = list?.parentElement;
    if (!list || !frame) return undefined;
    let lastTop = 0;
    const onScroll = (): void => {
      const isAtEnd = frame.scrollHeight - frame.scrollTop - frame.clientHeight < NEAR_END_PX;
      if (isAtEnd || frame.scrollTop < lastTop) isFollowing.current = isAtEnd;
      lastTop = frame.scrollTop;
    };
    const resizes = new ResizeObserver(() => {
      // Someone who is filling in a form keeps it in view.
      const isTyping = list.querySelector('.ac-input:focus') !== null;
      if (isFollowing.current && !isTyping) frame.scrollTop = frame.scrollHeight;
    });
    resizes.observe(list);
    resizes.observe(frame);
    frame.addEventListener('scroll', onScroll);
    return () => {
      resizes.disconnect();
      frame.removeEventListener('scroll', onScroll);
    };
  }, []);

  return {
    content,
    toEnd() {
      isFollowing.current = true;
      content.current?.scrollIntoView({ block: 'end' });
    },
  };
}
