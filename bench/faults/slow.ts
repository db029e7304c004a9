// The cases about time. They mostly wait, so they can run together.
import { startFake, type Fake } from "../support/fake.ts"
import type { Latencies } from "../support/latencies.ts"
import { withClient } from "../support/mcp.ts"
import { startBlackHole } from "../support/network.ts"
import { keyed, keyless, searchlayer, type Program } from "../support/programs.ts"
import { atMost, ms, whole } from "../support/report.ts"
import { atRate, oneByOne, ourProgram, ourRow, peerProgram, peerRow, tally, type Finding, type Tally } from "./load.ts"

interface Load {
  readonly perSecond: number
  readonly searches: number
  readonly warmUp?: number
}

const KEYLESS = ["exa", "parallel", "tavily"] as const

const allRequests = (fake: Fake): Promise<number> => fake.requests("deepseek", "exa-rest", ...KEYLESS)

const underLoad = (fake: Fake, programAt: (url: string) => Program, load: Load): Promise<Tally> =>
  withClient(programAt(fake.url), async (client) => {
    await atRate(client, load.perSecond, load.warmUp ?? 0, load.searches)
    const before = await allRequests(fake)
    const outcomes = await atRate(client, load.perSecond, load.searches)
    return tally(outcomes, (await allRequests(fake)) - before)
  })

export async function badDay(): Promise<Finding> {
  const load = { perSecond: 10, searches: 500 }
  const [ours, peer] = await Promise.all([
    startFake("badDay", undefined).then((fake) => underLoad(fake, ourProgram, { ...load, warmUp: 100 })),
    // The peer learns nothing from a warm-up, and would spend two minutes on its hung requests.
    startFake("badDay", undefined).then((fake) => underLoad(fake, peerProgram, load)),
  ])
  const requests = ours.requests / ours.searches
  return {
    rows: [ourRow("Bad day", ours), peerRow("Bad day", peer)],
    targets: [
      ["Bad day: a tenth of the peer's lost searches", `${ours.lost} and ${peer.lost}`, ours.lost <= peer.lost / 10],
      atMost("Bad day: a tenth of the peer's p99", 0.1, ours.p99, peer.p99),
      ["Bad day: at most 1.35 requests a search", requests.toFixed(2), requests <= 1.35],
    ],
  }
}

export async function firstHangs(): Promise<Finding> {
  async function play(programAt: (url: string) => Program, stretches: readonly number[], hung?: "tavily") {
    const fake = await startFake("steady", { ms: 200, hung })
    return withClient(programAt(fake.url), async (client) => {
      const tallies: Tally[] = []
      let [searches, requests] = [0, 0]
      for (const count of stretches) {
        const outcomes = await oneByOne([client], count, { from: searches })
        tallies.push(tally(outcomes, (await allRequests(fake)) - requests))
        searches += count
        requests += tallies.at(-1)!.requests
      }
      return tallies
    })
  }
  const [[first, learning, learnt], [peerFirst, peerSecond], [healthy]] = await Promise.all([
    play(ourProgram, [1, 4, 20], "tavily"),
    play(peerProgram, [1, 1], "tavily"),
    play(ourProgram, [20]),
  ])
  return {
    rows: [
      ourRow("First backend hangs: search 1", first!),
      ourRow("First backend hangs: searches 2 to 5", learning!),
      ourRow("First backend hangs: searches 6 to 25", learnt!),
      ourRow("The same with no hang", healthy!),
      peerRow("First backend hangs: search 1", peerFirst!),
      peerRow("First backend hangs: search 2", peerSecond!),
    ],
    targets: [
      ["Hang: a new process answers within 6 s", ms(first!.p50), first!.lost === 0 && first!.p50 <= 6000],
      atMost("Hang: once learnt, a healthy search's time (within a tenth)", 1.1, learnt!.p50, healthy!.p50),
    ],
  }
}

export async function healthyDay(latencies: Latencies): Promise<Finding> {
  const load = { perSecond: 4, searches: 400 }
  const [ours, peer] = await Promise.all([
    startFake("usualDay", { latencies }).then((fake) => underLoad(fake, ourProgram, load)),
    startFake("usualDay", { latencies }).then((fake) => underLoad(fake, peerProgram, load)),
  ])
  const extra = ours.requests / ours.searches - 1
  return {
    rows: [ourRow("Healthy day", ours), peerRow("Healthy day", peer)],
    targets: [
      atMost("Healthy day: p50 no worse than the peer's (within 1%)", 1.01, ours.p50, peer.p50),
      ["Healthy day: under 10% extra requests", `${(100 * extra).toFixed(1)}%`, extra < 0.1],
    ],
  }
}

const keylessAt = (url: string): object => Object.fromEntries(KEYLESS.map((vendor) => [vendor, keyless(url, vendor)]))

export async function keylessUnreachable(latencies: Latencies): Promise<Finding> {
  const withKey = (url: string, keylessUrl = url): Program =>
    searchlayer({ backends: { deepseek: keyed(url, "deepseek"), ...keylessAt(keylessUrl) } })
  const load = { perSecond: 5, searches: 400 }
  const hole = await startBlackHole()
  const flaky = await startFake("usualDay", { latencies, failing: 0.1 })
  const sound = await startFake("usualDay", { latencies })
  const [cutOff, healthy] = await Promise.all([
    underLoad(flaky, (url) => withKey(url, hole.url), { ...load, warmUp: 150 }),
    underLoad(sound, withKey, load),
  ]).finally(hole.stop)
  const leaked = await sound.requests(...KEYLESS)
  return {
    rows: [ourRow("DeepSeek fails 10%, keyless vendors drop packets", cutOff), ourRow("DeepSeek healthy", healthy)],
    targets: [
      ["Dropped packets: once learnt, p99 under 3 s", ms(cutOff.p99), cutOff.p99 < 3000],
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
      const load = { perSecond: Infinity, searches: 10 }
      return [
        `Keyless burst, ${name}`,
        await underLoad(fake, (url) => searchlayer({ backends: keylessAt(url) }), load),
      ] as const
    }),
  )
  return {
    rows: bursts.map(([name, burst]) => ourRow(name, burst)),
    targets: bursts.map(([name, { lost }]) => [`${name}: all 10 answered`, whole(10 - lost), lost === 0]),
  }
}
