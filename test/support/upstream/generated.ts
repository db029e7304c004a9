// The rows of a healthy day. They name the vendor and the query, so a test can tell who answered what.
import { hash } from "node:crypto"
import type { Recorded, Row } from "./types.ts"
import { texts } from "./wire.ts"

const mostRows = 5
const date = "2026-11-03T00:00:00.000Z"

/** Rows stay on the first domain asked for, or the client's own filter would drop them all. */
function hostFor({ vendor, query, args }: Recorded): string {
  const listed = texts(
    [args.include_domains, args.includeDomains, args.search_domain_filter, args.include, args.site].flat(),
  )
  const included = listed.find((domain) => /^\w/.test(domain))?.split(/[|,]/)[0]
  return included ?? /(?:^|[\s(])site:([\w.-]+)/.exec(query)?.[1] ?? `${vendor}.example.com`
}

const page = (vendor: string, url: string): Row => ({
  url,
  title: `${vendor} page ${url}`,
  text: `This is the text that ${vendor} read at ${url}.`,
  date,
})

export function generatedRows(request: Recorded): Row[] {
  const { vendor, operation, query, urls, count } = request
  if (operation === "read") return urls.map((url) => page(vendor, url))
  const ranks = Array.from({ length: Math.min(count ?? mostRows, mostRows) }, (_, index) => index + 1)
  if (operation === "crawl" || operation === "map") {
    return ranks.map((rank) => page(vendor, `${urls[0]?.replace(/\/$/, "")}/page-${rank}`))
  }
  const folder = `https://${hostFor(request)}/${vendor}-${hash("sha1", query).slice(0, 8)}`
  return ranks.map((rank) => ({
    url: `${folder}/${rank}`,
    title: `${vendor} result ${rank} for ${query}`,
    text: `This is what ${vendor} found about ${query}, at rank ${rank}.`,
    date,
  }))
}
