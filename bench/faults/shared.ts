// The cases about state that several processes share.
import { findOnPath } from "../../test/support/process.ts"
import { startRedis } from "../../test/support/redis.ts"
import { startFake } from "../support/fake.ts"
import { withClients } from "../support/mcp.ts"
import { keyed, searchlayer, type Program } from "../support/programs.ts"
import { queryNumbered } from "../support/prose.ts"
import { whole } from "../support/report.ts"
import { times } from "../support/stats.ts"
import { allLoaded, oneByOne, ourProgram, ourRow, peerProgram, peerRow, tally, type Finding } from "./load.ts"

export async function refusing(how: { retryAfter: number } | "spent"): Promise<Finding> {
  async function play(programAt: (url: string) => Program) {
    const fake = await startFake("tavilyRefuses", how)
    const program = programAt(fake.url)
    return withClients(
      times(4, () => program),
      async (clients) => {
        await allLoaded()
        const start = performance.now()
        const outcomes = await oneByOne(clients, 60, { pauseMs: 100 })
        const seconds = (performance.now() - start) / 1000
        const wasted = await fake.requests("tavily")
        return { ...tally(outcomes, wasted + (await fake.requests("exa", "exa-rest"))), wasted, seconds }
      },
    )
  }
  const [ours, peer] = await Promise.all([play(ourProgram), play(peerProgram)])
  const name = how === "spent" ? "Spent" : `Throttled for ${how.retryAfter} s at a time`
  const cooldowns = how === "spent" ? 1 : Math.ceil(ours.seconds / how.retryAfter)
  return {
    rows: [ourRow(`${name}, 4 processes`, ours), peerRow(`${name}, 4 processes`, peer)],
    targets: [
      [
        `${name}: one wasted request for each cooldown`,
        `${ours.wasted} for ${cooldowns} (the peer: ${peer.wasted})`,
        ours.lost === 0 && ours.wasted <= cooldowns,
      ],
    ],
  }
}

async function raceForCap(storeName: string, store: string): Promise<Finding> {
  const fake = await startFake("steady", { ms: 200 })
  const deepseek = { ...keyed(fake.url, "deepseek"), usdPerThousand: 10 }
  const settings = { use: ["deepseek"], backends: { deepseek }, budget: { dailyUsd: 0.05 }, store }
  const onOneFolder = searchlayer(settings)
  const programs = times(12, () => (store === "sqlite" ? onOneFolder : searchlayer(settings)))
  const outcomes = await withClients(programs, async (clients) => {
    await allLoaded()
    return Promise.all(clients.map((client, index) => client.search(queryNumbered(index))))
  })
  const paid = await fake.requests("deepseek")
  const name = `12 processes, a cap of 5 calls, ${storeName}`
  return {
    rows: [ourRow(name, tally(outcomes, paid))],
    targets: [[`${name}: exactly 5 paid`, whole(paid), paid === 5]],
  }
}

export const capOnSqlite = (): Promise<Finding> => raceForCap("SQLite", "sqlite")

export async function capOnRedis(): Promise<Finding> {
  if (!findOnPath("redis-server")) return { rows: [], targets: [["The cap on Redis", "no redis-server here", false]] }
  const redis = await startRedis()
  return raceForCap("Redis", redis.url).finally(redis.stop)
}
