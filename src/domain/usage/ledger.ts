import * as Record from "effect/Record"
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

/** What one call, or a correction, adds to the ledger. */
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

export const monthOfEntry = ({ day }: Entry): string => day.slice(0, 7)

export const emptyLedger = (now: number): Ledger => ({ version: 1, since: now, paidCalls: 0, days: {} })

/** The entry that undoes another. */
export const reversed = (entry: Entry): Entry => ({
  ...entry,
  calls: -entry.calls,
  credits: -entry.credits,
  microUsd: -entry.microUsd,
})

/** Adds a tally to an entry. */
export const plus = (entry: Entry, tally: Tally | undefined): Entry => ({
  ...entry,
  calls: entry.calls + (tally?.calls ?? 0),
  credits: Math.round((entry.credits + (tally?.credits ?? 0)) * 1000) / 1000,
  microUsd: entry.microUsd + (tally?.microUsd ?? 0),
})

export const isNothing = ({ calls, credits, microUsd }: Tally): boolean =>
  calls === 0 && credits === 0 && microUsd === 0

export const withEntry = (ledger: Ledger, entry: Entry): Ledger => {
  const day = ledger.days[entry.day]
  const { calls, credits, microUsd } = plus(entry, day?.[entry.backend])
  const tally = { calls: Math.max(0, calls), credits: Math.max(0, credits), microUsd: Math.max(0, microUsd) }
  const paidCalls = ledger.paidCalls + (entry.microUsd > 0 ? Math.max(0, entry.calls) : 0)
  return { ...ledger, paidCalls, days: { ...ledger.days, [entry.day]: { ...day, [entry.backend]: tally } } }
}

/** A record in which an amount may be anything: version 0.1 could store `null` for a cost that was not a number. */
export const DamagedLedger = Schema.Struct({
  ...Ledger.fields,
  days: Schema.Record(Schema.String, Schema.Record(Schema.String, Schema.Record(Schema.String, Schema.Unknown))),
})

/** What can be read of a damaged record. It counts as begun on the last damaged day, as some spending up to then is lost. */
export const salvaged = (damaged: typeof DamagedLedger.Type): Ledger => {
  const amount = (value: unknown, schema: Schema.Codec<number>): number => (Schema.is(schema)(value) ? value : 0)
  const damagedDays = Object.entries(damaged.days).flatMap(([day, tallies]) =>
    Object.values(tallies).every(Schema.is(Tally)) ? [] : [Date.parse(day) || 0],
  )
  const days = Record.map(damaged.days, (tallies) =>
    Record.map(tallies, ({ calls, credits, microUsd }) => ({
      calls: amount(calls, Schema.Int),
      credits: amount(credits, Schema.Finite),
      microUsd: amount(microUsd, Schema.Int),
    })),
  )
  return { ...damaged, since: Math.max(damaged.since + 1, ...damagedDays), days }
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
