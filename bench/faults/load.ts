// What the fault cases share: searches at a steady rate, and their summary.
import { setTimeout as sleep } from "node:timers/promises"
import type { Fake } from "../support/fake.ts"
import { type Client, type Outcome, withClient } from "../support/mcp.ts"
import { piWebAccess, searchlayer, settingsFor, type Program } from "../support/programs.ts"
import { queryNumbered } from "../support/prose.ts"
import { ms, whole, type Row, type Target } from "../support/report.ts"
import { median, percentile, times } from "../support/stats.ts"

export interface Finding {
  readonly rows: readonly Row[]
  readonly targets: readonly Target[]
}

export interface Tally {
  readonly searches: number
  readonly lost: number
  readonly p50: number
  readonly p99: number
  readonly requests: number
}

export const head: Row = ["Case", "Program", "Searches", "Lost", "p50", "p99", "Requests"]

export const tally = (outcomes: readonly Outcome[], requests: number): Tally => {
  const took = outcomes.map((outcome) => outcome.ms)
  const lost = outcomes.filter(({ ok }) => !ok).length
  return { searches: outcomes.length, lost, p50: median(took), p99: percentile(took, 0.99), requests }
}

export const ourRow = (name: string, { searches, lost, p50, p99, requests }: Tally): Row => [
  name,
  "searchlayer",
  whole(searches),
  whole(lost),
  ms(p50),
  ms(p99),
  whole(requests),
]

export const peerRow = (name: string, tallied: Tally): Row => ourRow(name, tallied).with(1, "pi-web-access")

/** Without their keyless routes, so that we have the same two as the peer. */
export const ourProgram = (url: string): Program =>
  searchlayer({ ...settingsFor(url, "tavily", "exa"), allowKeyless: false })
export const peerProgram = (url: string): Program => piWebAccess(url, "tavily", "exa")

/** Searches start on schedule, however long earlier ones take. `from` numbers the first query. */
export const atRate = (client: Client, perSecond: number, count: number, from = 0): Promise<Outcome[]> =>
  Promise.all(
    times(count, (index) => sleep((index * 1000) / perSecond).then(() => client.search(queryNumbered(from + index)))),
  )

/** Each search starts when the one before has ended, at the next client in turn. */
export async function oneByOne(
  clients: readonly Client[],
  count: number,
  { pauseMs = 0, from = 0 } = {},
): Promise<Outcome[]> {
  const outcomes: Outcome[] = []
  for (let index = 0; index < count; index++) {
    outcomes.push(await clients[index % clients.length]!.search(queryNumbered(from + index)))
    await sleep(pauseMs)
  }
  return outcomes
}

/** A server finishes loading after it has listed its tools, and many start here at once. That time is not what is measured. */
export const allLoaded = (): Promise<void> => sleep(3000)

export const allRequests = (fake: Fake): Promise<number> =>
  fake.requests("deepseek", "exa-rest", "exa", "parallel", "tavily")

export const underLoad = (
  fake: Fake,
  program: Program,
  load: { perSecond: number; searches: number; warmUp?: number },
): Promise<Tally> =>
  withClient(program, async (client) => {
    await allLoaded()
    await atRate(client, load.perSecond, load.warmUp ?? 0, load.searches)
    const before = await allRequests(fake)
    const outcomes = await atRate(client, load.perSecond, load.searches)
    return tally(outcomes, (await allRequests(fake)) - before)
  })
