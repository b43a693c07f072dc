// Which member holds which unit of one batch, and what is left of each.
import type { WorkItem } from "./work.ts";

interface Unit<Member> {
  items: WorkItem[];
  owner: Member | null;
  /** Those that have run on the owner. */
  ran: WorkItem[];
}

export class Batch<Member> {
  private readonly units = new Map<WorkItem, Unit<Member>>();
  private readonly finished = new Set<WorkItem>();

  constructor(readonly items: WorkItem[]) {
    const named = new Map<string | WorkItem, Unit<Member>>();
    for (const item of items) {
      const unit = named.get(item.unit ?? item) ?? { items: [], owner: null, ran: [] };
      unit.items.push(item);
      named.set(item.unit ?? item, unit);
      this.units.set(item, unit);
    }
  }

  get isDone(): boolean {
    return this.finished.size === this.items.length;
  }

  /** In the batch's order, the unfinished items of this member, of nobody, and of owners that `yields` names. */
  openTo(member: Member | null, yields: (owner: Member) => boolean): WorkItem[] {
    return this.items.filter((item) => {
      const { owner } = this.unitOf(item);
      return !this.finished.has(item) && (owner === null || owner === member || yields(owner));
    });
  }

  /** Gives the member the item's unit, and its unfinished items. What another member did of it is undone. */
  claim(item: WorkItem, member: Member): WorkItem[] {
    const unit = this.unitOf(item);
    if (unit.owner !== member) this.undo(unit);
    unit.owner = member;
    return unit.items.filter((other) => !this.finished.has(other));
  }

  /** Frees the unfinished units of a member that is lost. */
  release(member: Member): void {
    for (const unit of new Set(this.units.values())) {
      if (unit.owner !== member || unit.items.every((item) => this.finished.has(item))) continue;
      this.undo(unit);
      unit.owner = null;
    }
  }

  /** An item that was not wanted, or has failed for good, is never taken up again. */
  finish(item: WorkItem, how: "ran" | "passed over"): void {
    this.finished.add(item);
    if (how === "ran") this.unitOf(item).ran.push(item);
  }

  private undo(unit: Unit<Member>): void {
    for (const item of unit.ran.splice(0)) {
      this.finished.delete(item);
      item.onUndone?.();
    }
  }

  private unitOf(item: WorkItem): Unit<Member> {
    return this.units.get(item) as Unit<Member>;
  }
}
