// A day of searches that are answered, fail over, fail and come from the cache, with the figures from the vendors' own log.
import { healthy, status, type Upstream } from "./upstream.ts"

const VENDORS = { deepseek: "DeepSeek", brave: "Brave", tavily: "Tavily" } as const

/** Keys of its own, so that no other test meets its cooldowns. */
export const mixedDaySettings = (upstream: Upstream) => ({
  use: Object.keys(VENDORS),
  allowKeyless: false,
  hedge: false,
  backends: Object.fromEntries(
    Object.keys(VENDORS).map((id) => [id, { baseUrl: upstream.baseUrl(id), apiKey: `${id}-mixed-day` }]),
  ),
})

const FIRST = [
  "tides 1",
  "outage 1",
  "tides 2",
  "<b>潮汐</b> 是怎样形成的",
  "refused 1",
  "tides 3",
  "outage 2",
  "tides 4",
]
const REPEATED = ["tides 1", "tides 1", "outage 1"]

/** DeepSeek fails during an outage, Brave always does, and everyone refuses some queries. */
export async function playMixedDay(upstream: Upstream, search: (query: string) => Promise<unknown>) {
  const log = []
  for (const [vendor, label] of Object.entries(VENDORS)) {
    upstream.on(vendor, (request, response) => {
      const { query } = request
      const isDown = vendor === "brave" || (vendor === "deepseek" && query.startsWith("outage"))
      ;(query.startsWith("refused") ? status(400) : isDown ? status(503) : healthy())(request, response)
      // An open page also looks at Tavily's quota, which is no part of a search.
      if (request.operation === "search") log.push({ label, query, status: response.statusCode })
    })
  }
  for (const query of [...FIRST, ...REPEATED]) await search(query)

  const figuresOf = (entries) => {
    const hits = REPEATED.filter((query) => entries.some((each) => each.query === query && each.status === 200)).length
    return {
      Searches: new Set(entries.map(({ query }) => query)).size + hits,
      Requests: entries.length,
      Failures: entries.filter((each) => each.status !== 200).length,
      "Cache hits": hits,
    }
  }
  const byBackend = Object.values(VENDORS).map((label) => [
    label,
    figuresOf(log.filter((each) => each.label === label)),
  ])
  return {
    totals: figuresOf(log),
    byBackend: Object.fromEntries(byBackend),
    /** Each attempt of each search that had a failure, newest search first. */
    troubled: FIRST.toReversed()
      .map((query) => log.filter((each) => each.query === query))
      .filter((entries) => entries.some((each) => each.status !== 200))
      .map((entries) => entries.map((each) => `${each.label} ${each.status}`)),
  }
}

const COUNTS = ["Searches", "Requests", "Failures", "Cache hits"]
const counted = (cells) => Object.fromEntries(COUNTS.map((name, index) => [name, Number.parseInt(cells[index])]))

/** The same figures, as either page shows them. */
export async function usageOn(root) {
  await root.locator("table").waitFor()
  const [heads, ...rows] = await root
    .locator("tr")
    .evaluateAll((all) => all.map(({ cells }) => [...cells].map(({ textContent }) => textContent.trim())))
  const [names, values] = [await root.locator("dt").allTextContents(), await root.locator("dd").allTextContents()]
  const under = (labels, cells) => counted(COUNTS.map((name) => cells[labels.indexOf(name)]))
  return {
    totals: under(names, values),
    byBackend: Object.fromEntries(rows.map((cells) => [cells[0], under(heads, cells)])),
  }
}

export const attemptsOn = (root) =>
  root
    .getByRole("list", { name: "Attempts" })
    .evaluateAll((lists) =>
      lists.map(({ children }) =>
        [...children].map(
          ({ textContent: text }) => `${text.trim().split(":")[0]} ${/HTTP (\d+)/.exec(text)?.[1] ?? 200}`,
        ),
      ),
    )

/** The text of each element that sticks out of `root` to the side. */
export const overflowing = (root) =>
  root.evaluate((node) => {
    const { left, right } = node.getBoundingClientRect()
    const sticksOut = (box) => box.width > 0 && (box.left < left - 1 || box.right > right + 1)
    return [...node.querySelectorAll("*")]
      .filter((each) => sticksOut(each.getBoundingClientRect()))
      .map((each) => `${each.tagName} ${each.textContent.slice(0, 40)}`)
  })
