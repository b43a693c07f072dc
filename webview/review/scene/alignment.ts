import { ARMS, type ArmName } from "../../../src/captions/types.ts";
import type { Item, Matching } from "../../../src/judge/judgement.ts";

/** What one arm made of a row. `truth` and `candidate` index that arm's own matching. */
export interface Cell {
  outcome: "matched" | "missed" | "invented";
  /** The arm's own item, or GT's where it was missed. */
  item: Item;
  truth?: number;
  candidate?: number;
}

type AlignedRow = { gt: Item | null } & Partial<Record<ArmName, Cell>>;

function cellsOf({ truth, candidate, pairs }: Matching): [gt: Item | null, cell: Cell][] {
  const partners = new Map(pairs);
  const paired = new Set(partners.values());
  const ofTruth = truth.map((gt, index): [Item, Cell] => {
    const partner = partners.get(index);
    const item = candidate[partner ?? -1];
    return [
      gt,
      item
        ? { outcome: "matched", item, truth: index, candidate: partner }
        : { outcome: "missed", item: gt, truth: index },
    ];
  });
  const invented = candidate.flatMap((item, index): [null, Cell][] =>
    paired.has(index) ? [] : [[null, { outcome: "invented", item, candidate: index }]],
  );
  return [...ofTruth, ...invented];
}

/** One row for each of GT's items, in time order, then one for each invented item. */
export function alignItems(matchings: Record<ArmName, Matching>): AlignedRow[] {
  const rows = new Map<string, AlignedRow>();
  for (const arm of ARMS) {
    // The arms need not list GT's items in one order, and an item may be there twice.
    const seen = new Map<string, number>();
    for (const [gt, cell] of cellsOf(matchings[arm])) {
      const { label, time } = gt ?? cell.item;
      const name = JSON.stringify([gt === null, label, time]);
      seen.set(name, (seen.get(name) ?? 0) + 1);
      const key = `${seen.get(name)} ${name}`;
      rows.set(key, { gt, ...rows.get(key), [arm]: cell });
    }
  }
  const start = ({ gt }: AlignedRow): number => (gt ? (gt.time?.start ?? 0) : Number.MAX_VALUE);
  return [...rows.values()].sort((a, b) => start(a) - start(b));
}
