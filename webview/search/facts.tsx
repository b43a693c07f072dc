import { Fragment, type VNode } from "preact";

export type Fact = [name: string, value: string];

/** Leaves out facts that have no value. */
export function Facts({ facts }: { facts: Fact[] }): VNode {
  return (
    <dl class="search-facts">
      {facts
        .filter(([, value]) => value)
        .map(([name, value], row) => (
          <Fragment key={row}>
            <dt class="muted">{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
