// What the fake vendors do. The same query gets the same rows, whoever asks and whichever vendor answers.
import { delayed, hang, limited, rows, sample, status } from "../../test/support/upstream.ts"
import type { Behaviour, Row, Vendor } from "../../test/support/upstream.ts"
import type { Asked } from "../../test/support/upstream/types.ts"
import type { Latencies } from "./latencies.ts"
import { prose } from "./prose.ts"
import { chance } from "./random.ts"
import { times } from "./stats.ts"

type Scenario<Input> = (input: Input) => (vendor: Vendor) => Behaviour

/** A reply's text, in all, and the results or pages that share it. */
export interface Size {
  readonly characters: number
  readonly rows: number
}

export const usualSize: Size = { characters: 2500, rows: 5 }

export function rowsOf({ characters, rows: count }: Size, { operation, query, urls }: Asked): Row[] {
  const seed = `${query} ${urls.join(" ")}`
  const folder = urls[0] ?? `https://www.example.com/${chance(seed).toString(36).slice(2)}`
  const addresses = operation === "read" ? urls : times(count, (rank) => `${folder}/${rank + 1}`)
  return addresses.map((url) => ({
    url,
    title: prose(40, `title ${url}`).replaceAll("\n", " "),
    text: prose(characters / addresses.length, url),
    date: "2026-11-03T00:00:00.000Z",
  }))
}

const answer = (size = usualSize): Behaviour => rows((request) => rowsOf(size, request))

const instant: Scenario<Size | undefined> = (size) => () => answer(size)

/** Draws that depend on the query, the vendor and how often it was asked that, so all programs meet the same faults. */
function seeded(vendor: Vendor, pick: (draw: (name: string) => number) => Behaviour): Behaviour {
  const asked = new Map<string, number>()
  return (request, response) => {
    const nth = (asked.get(request.query) ?? 0) + 1
    asked.set(request.query, nth)
    pick((name) => chance(name, companyOf(vendor), request.query, nth))(request, response)
  }
}

const companyOf = (vendor: Vendor): string => (vendor === "exa-rest" ? "exa" : vendor)

const tooMany = (seconds: number): Behaviour => status(429, "Too Many Requests", { "retry-after": `${seconds}` })
const unavailable = status(503, "Service Unavailable")

const badDay: Scenario<{ seed: number }> =
  ({ seed }) =>
  (vendor) =>
    seeded(vendor, (draw) => {
      const faults = [hang(), tooMany(1), unavailable]
      return delayed(100 + 150 * draw(`latency ${seed}`), faults[Math.floor(draw(`fault ${seed}`) / 0.05)] ?? answer())
    })

const usualDay: Scenario<{ latencies: Latencies; failing?: number; perSecond?: Partial<Record<Vendor, number>> }> =
  ({ latencies, failing = 0, perSecond = {} }) =>
  (vendor) => {
    const known = latencies[companyOf(vendor)] ?? []
    const behaviour = seeded(vendor, (draw) =>
      delayed(known[Math.floor(draw("latency") * known.length)] ?? 0, draw("fault") < failing ? unavailable : answer()),
    )
    return limited({ perSecond: perSecond[vendor] ?? Infinity }, behaviour)
  }

const steady: Scenario<{ ms: number; hung?: Vendor }> =
  ({ ms, hung }) =>
  (vendor) =>
    vendor === hung ? hang() : delayed(ms, answer())

const keysHang: Scenario<{ ms: number }> =
  ({ ms }) =>
  () =>
  (request, response) =>
    (request.key ? hang() : delayed(ms, answer()))(request, response)

const tavilyRefuses: Scenario<{ retryAfter: number } | "spent"> = (how) => (vendor) => {
  if (vendor !== "tavily") return answer()
  return how === "spent" ? sample("tavily/432-plan-limit") : tooMany(how.retryAfter)
}

/** Node announces how long it keeps a connection, and `fetch` then keeps it as long, unless this header is set by hand. */
const unannounced: Scenario<undefined> = () => () => (request, response) =>
  answer()(request, response.setHeader("connection", "keep-alive"))

export const scenarios = { instant, badDay, usualDay, steady, keysHang, tavilyRefuses, unannounced }
