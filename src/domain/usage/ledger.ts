import * as Schema from "effect/Schema"
import type { Access, Cost } from "../backend/backend.ts"
import type { Policy } from "../settings/settings.ts"
import { dayOf } from "../time.ts"

/** Money is kept in millionths of a dollar, so that sums are exact. */
const Tally = Schema.Struct({ calls: Schema.Int, credits: Schema.Finite, microUsd: Schema.Int })
type Tally = typeof Tally.Type

/** One UTC month of spending, by day and backend. */
export const Ledger = Schema.Struct({
  version: Schema.Literal(1),
  /** When this record was begun. It tells a record that was lost from the one that took its place. */
  since: Schema.Finite,
  /** How many paid calls were entered. It only rises, so it tells a record that was put back to an earlier state. */
  paidCalls: Schema.Int,
  days: Schema.Record(Schema.String, Schema.Record(Schema.String, Tally)),
})
export type Ledger = typeof Ledger.Type

/** One call's entry in the ledger. */
export const Entry = Schema.Struct({ day: Schema.String, backend: Schema.String, ...Tally.fields })
export type Entry = typeof Entry.Type

export const toMicroUsd = (usd: number): number => Math.round(usd * 1e6)

const MOST_IN_ONE_CALL = 1e6

/** A cost that is not a plain amount would spoil the ledger, and slip past any cap. */
export const isSane = ({ usd, credits = 0 }: Cost): boolean =>
  [usd, credits].every((amount) => Number.isFinite(amount) && amount >= 0 && amount <= MOST_IN_ONE_CALL)

export const FREE: Cost = { usd: 0 }

/** What a cost comes to on this route: nothing without a key, and the user's own price where they gave one. */
export const costOn = (
  { key, usdPerThousand }: Pick<Access, "key"> & { readonly usdPerThousand: number | undefined },
  cost: Cost,
): Cost => {
  if (key === undefined) return FREE
  if (usdPerThousand === undefined) return cost
  return { ...cost, usd: ((cost.credits ?? (cost.usd > 0 ? 1 : 0)) * usdPerThousand) / 1000 }
}

export const entryOf = (backend: string, day: string, cost: Cost | undefined): Entry => ({
  day,
  backend,
  calls: cost === undefined ? 0 : 1,
  credits: cost?.credits ?? 0,
  microUsd: toMicroUsd(cost?.usd ?? 0),
})

export const emptyLedger = (now: number): Ledger => ({ version: 1, since: now, paidCalls: 0, days: {} })

/** Adds an entry, in place of the one reserved for it if there is one. */
export const withEntry = (ledger: Ledger, entry: Entry, reserved?: Entry): Ledger => {
  const day = ledger.days[entry.day] ?? {}
  const sum = (field: keyof Tally): number =>
    Math.max(0, (day[entry.backend]?.[field] ?? 0) + entry[field] - (reserved?.[field] ?? 0))
  const tally = { calls: sum("calls"), credits: Math.round(sum("credits") * 1000) / 1000, microUsd: sum("microUsd") }
  const paidCalls = ledger.paidCalls + Number(reserved === undefined && entry.microUsd > 0)
  return { ...ledger, paidCalls, days: { ...ledger.days, [entry.day]: { ...day, [entry.backend]: tally } } }
}

/** One backend's spending on one day. */
export interface Spending {
  readonly day: string
  readonly backend: string
  readonly calls: number
  readonly credits: number
  readonly costUsd: number
}

export const spendingOf = (ledger: Ledger): Array<Spending> =>
  Object.entries(ledger.days)
    .sort(([a], [b]) => a.localeCompare(b))
    .flatMap(([day, backends]) =>
      Object.entries(backends).map(([backend, { calls, credits, microUsd }]) => ({
        day,
        backend,
        calls,
        credits,
        costUsd: microUsd / 1e6,
      })),
    )
    .filter(({ calls }) => calls > 0)

export type Caps = Policy["budget"]

/** The cap that an entry would pass, if any. */
export const capPassed = (ledger: Ledger, entry: Entry, caps: Caps): keyof Caps | undefined => {
  const passes = (capUsd: number | undefined, days: ReadonlyArray<string>): boolean =>
    capUsd !== undefined &&
    days
      .flatMap((day) => Object.values(ledger.days[day] ?? {}))
      .reduce((sum, { microUsd }) => sum + microUsd, entry.microUsd) > toMicroUsd(capUsd)
  if (passes(caps.dailyUsd, [entry.day])) return "dailyUsd"
  return passes(caps.monthlyUsd, Object.keys(ledger.days)) ? "monthlyUsd" : undefined
}

/** Whether a cap covers time from before this record was begun. */
export const capPredates = (ledger: Ledger, day: string, caps: Caps): boolean =>
  caps.monthlyUsd !== undefined || (caps.dailyUsd !== undefined && day <= dayOf(ledger.since))
