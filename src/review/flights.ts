// Cuts a round into equal shares for a pool's members, and packs short videos together to fill a GPU's batch.
import type { Span } from "../captions/types.ts";
import { sum } from "../platform/arithmetic.ts";
import type { Wanted } from "../results/footage.ts";
import type { Cutting } from "../rounds/segments.ts";

/** A smaller share leaves a GPU's batch half empty, and each share uploads its videos again. */
const SHARES = { leastChunks: 60, mostPerMember: 8 };
/** Videos in one flight share one timing, which is worth giving up only where many are short. */
const SHORT = { chunks: 16, fewest: 8 };
const CHUNKS_IF_UNKNOWN = 60;

export interface Cuttable extends Wanted {
  cutting: Cutting | null;
  /** Of its footage. Null while the video's length is unknown. */
  chunks: number | null;
  /** Only pairs with the same key can be in flight together. Null for one that must be alone. */
  flightKey: string | null;
}

export interface Part<Pair> extends Wanted {
  pair: Pair;
  /** About how many, with the tries. */
  chunks: number;
}

/** What a server gets at once. Flights with the same share run on the same member. */
export interface Flight<Pair> {
  parts: Part<Pair>[];
  share: number;
}

/** The smallest parts into which a pair can be cut, in order. A cut always has a whole chunk after it. */
function atomsOf<Pair extends Cuttable>(pair: Pair): Part<Pair>[] {
  const { cutting, footage, tries } = pair;
  const atom = (wanted: Partial<Wanted>, chunks: number): Part<Pair> => ({
    pair,
    footage: [],
    tries: [],
    chunks,
    ...wanted,
  });
  const steps = (span: Span, { seconds, step, length }: Cutting): Part<Pair>[] => {
    const cuts = [span.start];
    for (let cut = span.start + step; cut < span.end && cut + length <= seconds; cut += step) cuts.push(cut);
    return cuts.map((start, at) => atom({ footage: [{ start, end: cuts[at + 1] ?? span.end }] }, 1));
  };
  const whole = footage.length > 0 ? [atom({ footage }, pair.chunks ?? CHUNKS_IF_UNKNOWN)] : [];
  return [
    ...(cutting ? footage.flatMap((span) => steps(span, cutting)) : whole),
    ...tries.map((window) => atom({ tries: [window] }, 1)),
  ];
}

export const chunksOf = (parts: { chunks: number }[]): number => sum(parts.map(({ chunks }) => chunks));

function extend<Pair>(part: Part<Pair>, atom: Part<Pair>): void {
  for (const span of atom.footage) {
    const last = part.footage.at(-1);
    if (last?.end === span.start) last.end = span.end;
    else part.footage.push({ ...span });
  }
  part.tries.push(...atom.tries);
  part.chunks += atom.chunks;
}

/** Each member gets the same number of shares, so that equal members end together. */
function sharesOf<Pair>(atoms: Part<Pair>[], members: number): Part<Pair>[][] {
  const total = chunksOf(atoms);
  const each = Math.min(SHARES.mostPerMember, Math.floor(total / members / SHARES.leastChunks));
  const count = members === 1 ? 1 : members * Math.max(1, each);
  const shares = Array.from({ length: count }, (): Part<Pair>[] => []);
  let before = 0;
  for (const atom of atoms) {
    const share = shares[Math.min(count - 1, Math.floor(((before + atom.chunks / 2) / total) * count))] ?? [];
    if (share.at(-1)?.pair !== atom.pair) share.push({ pair: atom.pair, footage: [], tries: [], chunks: 0 });
    extend(share.at(-1) as Part<Pair>, atom);
    before += atom.chunks;
  }
  return shares.filter((share) => share.length > 0);
}

/** `membersFor` says how many members this many chunks of one arm are for. */
export function flightsOf<Pair extends Cuttable>(
  pairs: Pair[],
  membersFor: (chunks: number) => number,
  requestsAtOnce: number,
): Flight<Pair>[] {
  const atoms = pairs.map(atomsOf);
  const arePacked = atoms.filter((own) => chunksOf(own) < SHORT.chunks).length >= SHORT.fewest;
  const requests = (parts: Part<Pair>[]): number =>
    sum(parts.map(({ footage, tries }) => Math.max(footage.length, tries.length)));
  return sharesOf(atoms.flat(), membersFor(chunksOf(atoms.flat()))).flatMap((parts, share) => {
    const flights: Flight<Pair>[] = [];
    const boarding = new Map<string | null, Flight<Pair>>();
    for (const part of parts) {
      const key = arePacked && part.chunks < SHORT.chunks ? part.pair.flightKey : null;
      const flight = key === null ? undefined : boarding.get(key);
      if (flight && requests([...flight.parts, part]) <= requestsAtOnce) flight.parts.push(part);
      else {
        flights.push({ parts: [part], share });
        boarding.set(key, flights.at(-1) as Flight<Pair>);
      }
    }
    return flights;
  });
}
