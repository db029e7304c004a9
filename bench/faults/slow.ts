// The cases about time. They mostly wait, so they can run together.
import { startFake } from "../support/fake.ts"
import type { Latencies } from "../support/latencies.ts"
import { withClient } from "../support/mcp.ts"
import { type Program } from "../support/programs.ts"
import { atMost, ms } from "../support/report.ts"
import { median, sum } from "../support/stats.ts"
import {
  allRequests,
  underLoad,
  oneByOne,
  ourProgram,
  ourRow,
  peerProgram,
  peerRow,
  tally,
  type Finding,
  type Tally,
} from "./load.ts"

const SEEDS = [1, 2, 3, 4, 5]

export async function badDay(): Promise<Finding> {
  const load = { perSecond: 10, searches: 500 }
  const play = (programAt: (url: string) => Program, warmUp: number): Promise<Tally[]> =>
    Promise.all(
      SEEDS.map((seed) =>
        startFake("badDay", { seed }).then((fake) => underLoad(fake, programAt(fake.url), { ...load, warmUp })),
      ),
    )
  // The peer learns nothing from a warm-up, and would spend two minutes on its hung requests.
  const runs = await Promise.all([play(ourProgram, 100), play(peerProgram, 0)])
  const [ours, peer] = runs.map((tallies): Tally => {
    const each = (field: keyof Tally): number[] => tallies.map((tallied) => tallied[field])
    return {
      searches: sum(each("searches")),
      lost: sum(each("lost")),
      requests: sum(each("requests")),
      p50: median(each("p50")),
      p99: median(each("p99")),
    }
  }) as [Tally, Tally]
  const requests = ours.requests / ours.searches
  return {
    rows: [ourRow("Bad day, five seeds", ours), peerRow("Bad day, five seeds", peer)],
    targets: [
      ["Bad day: nothing lost", `${ours.lost} (the peer: ${peer.lost})`, ours.lost === 0],
      ["Bad day: the median p99 under 1.5 s", runs[0].map(({ p99 }) => ms(p99)).join(", "), ours.p99 < 1500],
      atMost("Bad day: a tenth of the peer's p99", 0.1, ours.p99, peer.p99),
      ["Bad day: at most 1.25 requests a search", requests.toFixed(2), requests <= 1.25],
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
    startFake("usualDay", { latencies }).then((fake) => underLoad(fake, ourProgram(fake.url), load)),
    startFake("usualDay", { latencies }).then((fake) => underLoad(fake, peerProgram(fake.url), load)),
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
