import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useState } from "preact/hooks";
import { fixed, signed } from "../../src/score/wording.ts";
import { Link } from "../common/controls.tsx";
import type { Place } from "./messages.ts";

/** Goes to a scene or, given nothing, back to the report. */
export const Navigation = createContext<(place?: Place) => void>(() => {});

export function PlaceLink({ place, children }: { place: Place; children: ComponentChildren }): VNode {
  const go = useContext(Navigation);
  return <Link onClick={() => go(place)}>{children}</Link>;
}

/** Coloured only when it is larger than noise. */
export function Delta({ value, floor, places = 3 }: { value: number | null; floor: number; places?: number }): VNode {
  const tone = value === null || Math.abs(value) < floor ? undefined : value < 0 ? "bad" : "good";
  return <span class={tone}>{signed(value, places)}</span>;
}

export function fromTo(from: number | null | undefined, to: number | null | undefined, places: number): string {
  return `${fixed(from, places)} → ${fixed(to, places)}`;
}

const PAGE = 200;

/** Draws the first few of a long list, and more on request. */
export function Shortened<Item>(props: { items: Item[]; first: number; children(shown: Item[]): VNode }): VNode {
  const [count, setCount] = useState(props.first);
  // A link takes as much room as the one item that it would hide.
  const shown = props.items.length === count + 1 ? props.items : props.items.slice(0, count);
  const hidden = props.items.length - shown.length;
  return (
    <>
      {props.children(shown)}
      {hidden > 0 && (
        <p>
          <Link onClick={() => setCount(count + PAGE)}>
            {hidden > PAGE ? `Show ${PAGE} of ${hidden} more` : `Show ${hidden} more`}
          </Link>
        </p>
      )}
    </>
  );
}

export function Bullets({ items, first = 10 }: { items: ComponentChildren[]; first?: number }): VNode {
  return (
    <Shortened items={items} first={first}>
      {(shown) => (
        <ul class="bullets">
          {shown.map((item, index) => (
            <li key={index}>{item}</li>
          ))}
        </ul>
      )}
    </Shortened>
  );
}
