// The cases about default settings: the vendors have their own names, and keys are in their usual variables.
import type { Vendor } from "../../test/support/upstream.ts"
import { type Fake, startFake } from "../support/fake.ts"
import type { Latencies } from "../support/latencies.ts"
import { withClient } from "../support/mcp.ts"
import { type Backend, KEY, type Program, searchlayer, withEnv } from "../support/programs.ts"
import { ms, whole } from "../support/report.ts"
import { withVendorNames } from "../support/vendor-names.ts"
import { allLoaded, type Finding, oneByOne, ourRow, tally, underLoad } from "./load.ts"

const KEYLESS = ["exa", "parallel", "tavily"] as const

interface SetUp {
  readonly keys?: readonly Backend[]
  readonly blocked?: readonly Backend[]
  readonly settings?: object
}

const withDefaults = <A>(
  fake: Fake,
  { keys = [], blocked = [], settings = {} }: SetUp,
  use: (program: Program) => Promise<A>,
): Promise<A> =>
  withVendorNames(fake.url, blocked, (env) => {
    const variables = keys.map((backend) => [`${backend.toUpperCase()}_API_KEY`, KEY])
    return use(withEnv(searchlayer(settings), { ...env, ...Object.fromEntries(variables) }))
  })

export async function ownKeysHang(): Promise<Finding> {
  const own = ["deepseek", "exa", "parallel", "tavily"] as const
  const cases = [1, 2, 3, 4].flatMap((count) => [true, false].map((hedge) => ({ count, hedge })))
  const played = await Promise.all(
    cases.map(async ({ count, hedge }) => {
      const fake = await startFake("keysHang", { ms: 200 })
      const outcomes = await withDefaults(fake, { keys: own.slice(0, count), settings: { hedge } }, (program) =>
        withClient(program, (client) => allLoaded().then(() => oneByOne([client], 20))),
      )
      return { outcomes, requests: await fake.requests(...(own as readonly Vendor[])) }
    }),
  )
  const all = tally(
    played.flatMap(({ outcomes }) => outcomes),
    played.reduce((sum, { requests }) => sum + requests, 0),
  )
  const slowest = Math.max(...played.flatMap(({ outcomes }) => outcomes.map((outcome) => outcome.ms)))
  const learnt = Math.max(...played.map(({ outcomes }) => tally(outcomes.slice(3), 0).p50))
  return {
    rows: [ourRow("One to four own keys hang, with and without hedging", all)],
    targets: [
      ["Own keys hang: every answer within 6.5 s", ms(slowest), all.lost === 0 && slowest <= 6500],
      ["Own keys hang: once learnt, a healthy search's 200 ms (within a fifth)", ms(learnt), learnt <= 240],
    ],
  }
}

export async function ownBurst(): Promise<Finding> {
  const fake = await startFake("steady", { ms: 300 })
  const burst = await withDefaults(fake, { keys: ["deepseek"] }, (program) =>
    underLoad(fake, program, { perSecond: Infinity, searches: 500 }),
  )
  const leaked = await fake.requests(...KEYLESS)
  return {
    rows: [ourRow("500 searches at once on a DeepSeek key", burst)],
    targets: [
      [
        "500 at once: at most 550 requests, none keyless",
        `${whole(burst.requests)} and ${whole(leaked)}`,
        burst.lost === 0 && burst.requests <= 550 && leaked === 0,
      ],
    ],
  }
}

export async function keylessUnreachable(latencies: Latencies): Promise<Finding> {
  const load = { perSecond: 5, searches: 400 }
  const keys = ["deepseek"] as const
  const flaky = await startFake("usualDay", { latencies, failing: 0.1 })
  const sound = await startFake("usualDay", { latencies })
  const [cutOff, healthy] = await Promise.all([
    withDefaults(flaky, { keys, blocked: KEYLESS }, (program) => underLoad(flaky, program, { ...load, warmUp: 150 })),
    withDefaults(sound, { keys }, (program) => underLoad(sound, program, load)),
  ])
  const leaked = await sound.requests(...KEYLESS)
  return {
    rows: [ourRow("DeepSeek fails 10%, keyless vendors never connect", cutOff), ourRow("DeepSeek healthy", healthy)],
    targets: [
      ["Keyless vendors never connect: once learnt, p99 under 3 s", ms(cutOff.p99), cutOff.p99 < 3000],
      ["DeepSeek healthy: no request to a keyless vendor", whole(leaked), leaked === 0],
    ],
  }
}

export async function keylessBurst(latencies: Latencies): Promise<Finding> {
  // Only Exa publishes a keyless rate.
  const limits = {
    "Exa allows 2 a second": { exa: 2 },
    "all three allow 2 a second": { exa: 2, parallel: 2, tavily: 2 },
  }
  const bursts = await Promise.all(
    Object.entries(limits).map(async ([name, perSecond]) => {
      const fake = await startFake("usualDay", { latencies, perSecond })
      const burst = await withDefaults(fake, {}, (program) =>
        underLoad(fake, program, { perSecond: Infinity, searches: 10 }),
      )
      return [`Keyless burst, ${name}`, burst] as const
    }),
  )
  return {
    rows: bursts.map(([name, burst]) => ourRow(name, burst)),
    targets: bursts.map(([name, { lost }]) => [`${name}: all 10 answered`, whole(10 - lost), lost === 0]),
  }
}
