import type { VNode } from "preact";

const CIRCLE = "M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 1 0 0-13";
const PATHS = {
  worse: `${CIRCLE}M5.5 5.5l5 5M10.5 5.5l-5 5`,
  unchanged: `${CIRCLE}M4.8 8.2l2.2 2.2l4.2-4.6`,
  improved: `${CIRCLE}M8 11.5v-7M5 7.5l3-3l3 3`,
  inconclusive: `${CIRCLE}M6 6.4a2 2 0 1 1 3 1.7c-.7.4-1 .7-1 1.5M8 11.4v.3`,
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3.2M8 11.5v.2",
  info: `${CIRCLE}M8 7.3v4M8 4.8v.3`,
  check: "M3 8.5l3.2 3.2l6.8-7.4",
  cross: "M4 4l8 8M12 4l-8 8",
  plus: "M8 3v10M3 8h10",
  left: "M10 3.5l-4.5 4.5l4.5 4.5",
  right: "M6 3.5l4.5 4.5l-4.5 4.5",
  play: "M4.5 2.8v10.4l8.5-5.2z",
  pause: "M5.5 3v10M10.5 3v10",
  copy: "M5.5 5.5h8v8h-8zM3 10.5h-.5v-8h8v.5",
  edit: "M2.5 13.5l.8-3.2l8-8l2.4 2.4l-8 8zM9.8 3.8l2.4 2.4",
};

type IconName = keyof typeof PATHS;

/** Decoration only: say the same in text beside it. */
export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
