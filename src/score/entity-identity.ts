import { bestPairs } from "../captions/matching.ts";
import type { Caption, Entity } from "../captions/types.ts";
import type { Matching } from "../judge/judgement.ts";
import { once } from "../platform/once.ts";

function plain(text: string): string {
  return text
    .toLowerCase()
    .replace(/[\s_.-]+/g, " ")
    .trim();
}

interface Looks {
  kind: string;
  attributes: string[];
  distinct: Set<string>;
  /** An entity apart from its id. Entities that share one cannot be told apart, so each stands for the other. */
  signature: string;
}

function looksOf({ category, subtype, attributes: written }: Entity): Looks {
  const [kind, attributes] = [`${category}\n${plain(subtype)}`, written.map(plain)];
  return { kind, attributes, distinct: new Set(attributes), signature: [kind, ...attributes.toSorted()].join("\n") };
}

function attributeFit({ attributes: ours }: Looks, { attributes: theirs, distinct }: Looks): number {
  let shared = 0;
  for (const attribute of ours) if (distinct.has(attribute)) shared++;
  return (1 + shared) / (2 + ours.length + theirs.length - shared);
}

/** By a true entity's signature, those of its partners. */
type Partners = Map<string, Set<string>>;

function partnersOf(pairs: [truth: Looks | undefined, candidate: Looks | undefined][]): Partners {
  const partners: Partners = new Map();
  for (const [a, b] of pairs)
    if (a && b) partners.set(a.signature, (partners.get(a.signature) ?? new Set<string>()).add(b.signature));
  return partners;
}

/** What an id stands for in one caption. */
export class Party {
  private known: Looks | undefined;
  /** Of a true one: the signatures of its partners. */
  partners: ReadonlySet<string> | undefined;

  constructor(
    readonly id: string,
    readonly entity: Entity | undefined,
  ) {}

  get looks(): Looks | undefined {
    this.known ??= this.entity && looksOf(this.entity);
    return this.known;
  }
}

/** Past this many entities, each id is looked up only once. */
const FEW = 12;

function partiesOf({ entities }: Caption): (id: string) => Party {
  const partyOf = (id: string): Party => {
    const entity = entities.find((one) => one.id === id);
    return new Party(id, entity);
  };
  return entities.length > FEW ? once(partyOf) : partyOf;
}

const NONE: ReadonlySet<string> = new Set();

/**
 * Ids are local to a caption, so this compares the entities themselves: as the judge paired them or, where `judged` is
 * null, by category and subtype. It works out nothing until it is asked, and nothing twice.
 */
export class EntityIdentity {
  readonly inTruth: (id: string) => Party;
  readonly inCandidate: (id: string) => Party;
  /** By kind, or under "" as the judge paired them. */
  private pairings: Map<string, Partners> | undefined;

  constructor(
    private readonly truth: Caption,
    private readonly candidate: Caption,
    private readonly judged: Matching | null,
  ) {
    this.inTruth = partiesOf(truth);
    this.inCandidate = partiesOf(candidate);
  }

  /** Attributes only break ties. */
  private pairKind({ category }: Entity, kind: string): Partners {
    const [left, right] = [this.truth, this.candidate].map(({ entities }) =>
      entities
        .filter((entity) => entity.category === category)
        .map(looksOf)
        .filter((looks) => looks.kind === kind)
        // Sorted, so that the written order cannot settle a tie.
        .sort((a, b) => (a.signature < b.signature ? -1 : 1)),
    ) as [Looks[], Looks[]];
    return partnersOf(bestPairs(left, right, attributeFit).map(([a, b]) => [left[a], right[b]]));
  }

  private pairAsJudged({ truth, candidate, pairs }: Matching): Partners {
    return partnersOf(
      pairs.map(([a, b]) => {
        const [left, right] = [truth[a]?.entityId, candidate[b]?.entityId];
        return left === undefined || right === undefined
          ? [undefined, undefined]
          : [this.inTruth(left).looks, this.inCandidate(right).looks];
      }),
    );
  }

  private partnersFor(entity: Entity, { kind, signature }: Looks): ReadonlySet<string> {
    this.pairings ??= new Map();
    const key = this.judged ? "" : kind;
    const pairing =
      this.pairings.get(key) ?? (this.judged ? this.pairAsJudged(this.judged) : this.pairKind(entity, kind));
    this.pairings.set(key, pairing);
    return pairing.get(signature) ?? NONE;
  }

  /** `a` is of the truth, and `b` of the candidate. */
  readonly same = (a: Party, b: Party): boolean => {
    const left = a.entity;
    const right = b.entity;
    // An id that neither caption describes has only its name to go by.
    if (!left || !right) return !left && !right && a.id === b.id;
    if (!this.judged) {
      if (left.category !== right.category) return false;
      if (left.subtype !== right.subtype && a.looks?.kind !== b.looks?.kind) return false;
      const { attributes } = right;
      if (left.attributes.length === attributes.length && left.attributes.every((one, at) => one === attributes[at]))
        return true;
    }
    a.partners ??= this.partnersFor(left, a.looks as Looks);
    return a.partners.has((b.looks as Looks).signature);
  };
}
