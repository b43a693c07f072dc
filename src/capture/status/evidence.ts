import { ARMS, type ArmName } from "../../captions/types.ts";
import type { ChangedSetting } from "../../change/types.ts";
import type { ReadyServer } from "../launch.ts";
import type { RequestFields } from "../settings.ts";
import type { Capture } from "../types.ts";

/** What one arm was meant to run with, and what its server showed. Holds real secrets: never store it or quote it. */
export interface Evidence {
  request: RequestFields;
  /** The arm's own variables. */
  intended: Record<string, string>;
  server: Pick<ReadyServer, "env" | "model" | "version" | "startLog" | "captioner">;
  capture: Capture;
}

export type Pair = Record<ArmName, Evidence>;
export type Finding = Pick<ChangedSetting, "status" | "evidence">;

export const applied = (evidence: string): Finding => ({ status: "applied", evidence });
export const ignored = (evidence: string): Finding => ({ status: "ignored", evidence });
export const notApplied = (evidence: string): Finding => ({ status: "not applied", evidence });
export const unverified = (evidence: string): Finding => ({ status: "unverified", evidence });

export function inBoth<T>(pair: Record<ArmName, T>, test: (side: T) => unknown): boolean {
  return ARMS.every((arm) => test(pair[arm]));
}

export function differ<T>(pair: Record<ArmName, T>, read: (side: T) => unknown): boolean {
  return JSON.stringify(read(pair.ref)) !== JSON.stringify(read(pair.hyp));
}

/** A variable as the server has it, or as it should have it where its environment cannot be seen. */
export function variable({ server, intended }: Evidence, name: string): string {
  return (server.env ?? intended)[name] ?? "";
}

/** Up to release 3.2.0. */
export function isEarlyRelease({ server }: Evidence): boolean {
  return /^3\.(?:[01]\.|2\.0)/.test(server.version ?? "");
}
