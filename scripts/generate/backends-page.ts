import { readFileSync, writeFileSync } from "node:fs"
import * as Redacted from "effect/Redacted"
import type { Access, Backend } from "../../src/domain/backend/backend.ts"
import type { Filter, Query } from "../../src/domain/query/query.ts"
import { builtInBackends } from "../../src/layers/backends/all.ts"

const PAGE = "docs/backends.md"

const vendors = builtInBackends.filter(({ direct }) => !direct)
const QUERY: Query = { words: "tides", count: 8, include: [], exclude: [], languages: [] }

const withKey = ({ baseUrl = "" }: Backend): Access => ({ key: Redacted.make(""), endpoint: baseUrl, options: {} })

const table = (head: ReadonlyArray<string>, rows: ReadonlyArray<ReadonlyArray<string>>): string =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n")

const keyRow = ({ id, label = id, signupUrl, key, freeKey = "" }: Backend): Array<string> => [
  `\`${id}\``,
  signupUrl ? `[${label}](${signupUrl})` : label,
  [key?.variable ?? [], key?.otherVariables ?? []]
    .flat()
    .map((name) => `\`${name}\`${key?.onlyWhenNamed ? "\\*" : ""}`)
    .join(", "),
  freeKey,
  (key?.endpointVariables ?? []).map((name) => `\`${name}\``).join(", "),
]

const keylessRows = ({ id, label = id, keyless }: Backend): Array<Array<string>> =>
  keyless?.allowance ? [[label, keyless.byDefault ? "by default" : "when named", keyless.allowance]] : []

const perThousand = (usd: number | undefined): string =>
  usd === undefined ? "" : `$${Number((usd * 1_000).toFixed(2))}`

/** What a record says is found by asking it, as the planner does. */
const factsRow = (backend: Backend): Array<string> => {
  const { search, read } = backend.operations
  const access = withKey(backend)
  const applies = (filter: Filter, part: Partial<Query>): boolean =>
    search?.filters?.({ ...QUERY, ...part }, access).includes(filter) ?? false
  const day = "2026-01-01"
  const sites = (...include: Array<string>): boolean => applies("include", { include })
  const filters = [
    sites("a.com", "b.com") ? "sites" : sites("a.com") && "one site",
    applies("before", { before: day })
      ? "dates"
      : applies("after", { after: day })
        ? "`after`"
        : applies("after", { after: day, recency: "week" }) && "recency",
    applies("language", { languages: ["zh"] }) && "language",
    applies("country", { country: "US" }) && "country",
  ]
  return [
    backend.label ?? backend.id,
    perThousand(search?.price?.(QUERY, access).usd),
    perThousand(read?.price?.({ url: "https://example.com/" }, access).usd),
    filters.filter(Boolean).join(", "),
  ]
}

/** Writes the tables of the backends page, each between its pair of comments. */
export const writeBackendsPage = (): void => {
  const tables: Readonly<Record<string, string>> = {
    keys: table(["Id", "Get a key", "Variable", "Free with a key", "Endpoint variables"], vendors.map(keyRow)),
    keyless: table(["Backend", "Asked", "Allowance"], vendors.flatMap(keylessRows)),
    prices: table(["Backend", "1,000 searches", "1,000 pages", "Filters that it applies"], vendors.map(factsRow)),
  }
  const page = readFileSync(PAGE, "utf8").replace(
    /(<!-- Generated: (\w+) -->\n)[^]*?(<!-- End -->)/g,
    (_, start, name, end) => `${start}\n${tables[name]}\n\n${end}`,
  )
  writeFileSync(PAGE, page)
}
