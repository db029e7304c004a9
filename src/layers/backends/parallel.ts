import { randomUUID } from "node:crypto"
import * as Schema from "effect/Schema"
import type { Access, Answer, Backend, Cost } from "../../domain/backend/backend.ts"
import { parseJson, reader } from "../../domain/input/json.ts"
import type { Hits } from "../../domain/backend/operations.ts"
import { fitQuery, keepsToSites, siteOperators } from "../../domain/query/operators.ts"
import type { Query } from "../../domain/query/query.ts"
import { setting } from "../../domain/settings/settings.ts"
import { MINUTE } from "../../domain/time.ts"
import { overHttp } from "../../domain/backend/http.ts"
import { refusal, type Refusal, type WireReply, type WireRequest } from "../../domain/backend/wire.ts"
import { among, applied, dotted, fitTo } from "../../domain/backend/filters.ts"
import { callTool, readTool, reportedStatus } from "../../domain/backend/mcp.ts"
import { Charge, firstText, joinExcerpts, page, Rows, rowsReader, Text, Texts } from "../../domain/backend/rows.ts"

const options = {
  mode: setting(
    Schema.Literals(["fast", "turbo", "basic", "advanced"]),
    "With a key: fast (the default) and turbo cost $1 a thousand, the others $5.",
  ),
}
type Options = Schema.Struct<typeof options>["Type"]

const MEDIAN_MS = { turbo: 250, fast: 1_400, basic: 1_500, advanced: 3_000 }
const modeOf = ({ key, options }: Access<Options>): keyof typeof MEDIAN_MS => (key && options.mode) ?? "fast"

// The keyless allowance is accounted by session, so a process keeps to one.
let session: string | undefined
const sessionOf = ({ key }: Access<Options>): string | undefined => (key ? undefined : (session ??= randomUUID()))

// The two lists of domains share their 200.
const CAPACITY = { included: 200, excluded: 200, results: 20, suffixes: true }
// Parallel ignores any other country.
const COUNTRIES =
  "AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB GR HK ID IN IT JP KR MX MY NL NO NZ PH PL PT RU SA SE TR TW US ZA"

/** Without a key, sites can only be written into the query. */
const queryText = (query: Query, { key }: Access<Options>): string =>
  fitQuery(query.words, key ? [] : siteOperators(query), 200)

/** Settings travel in a header, and only with a key. The legacy server would otherwise pick a mode at five times the price. */
const configHeader = (query: Query, access: Access<Options>): WireRequest["headers"] => {
  const { count, include, exclude } = fitTo(query, CAPACITY)
  const sources = {
    include_domains: include?.map(dotted),
    exclude_domains: exclude?.slice(0, CAPACITY.included - (include?.length ?? 0)).map(dotted),
    after_date: query.after,
  }
  const config = {
    mode: modeOf(access),
    advanced_settings: {
      max_results: count,
      source_policy: Object.values(sources).some(Boolean) ? sources : undefined,
      location: among(COUNTRIES, query.country)?.toLowerCase(),
    },
  }
  return new URL(access.endpoint).hostname === "mcp.parallel.ai"
    ? { "x-parallel-mcp-config": JSON.stringify({ web_search: { override: config } }) }
    : { "x-parallel-search-config": JSON.stringify(config) }
}

const classify = (error: string): Refusal | undefined => {
  // An argument error may repeat the query, so the status and the sentence count only in their own places.
  const [, status, reason] = /^Error executing tool \w+: (?:(\d{3}):|(\w+ must ))/.exec(error) ?? []
  if (reason !== undefined) return refusal("bad-request")
  return (
    reportedStatus(status) ??
    (error.slice(0, 80).includes("free-tier rate limit") ? refusal("rate-limited") : undefined)
  )
}

const readBody = reader(Schema.Struct({ results: Rows }))
const readUsage = reader(Schema.NonEmptyArray(Schema.Struct({ cost_usd: Charge })))
const readRows = rowsReader(
  Schema.Struct({ url: Schema.String, title: Text, publish_date: Text, excerpts: Texts, full_content: Text }),
  (row) => ({
    url: row.url,
    title: row.title,
    publishedAt: row.publish_date,
    text: firstText(row.full_content, joinExcerpts(row.excerpts)),
  }),
)

const read = (reply: WireReply): Answer<Hits> | Refusal =>
  readTool(reply, classify, ({ text, structured, meta }) => {
    const usage = readUsage(meta["parallel/usage"])
    const cost: Cost | undefined = usage && { usd: usage.reduce((sum, { cost_usd }) => sum + cost_usd, 0) }
    return readRows((readBody(structured) ?? readBody(parseJson(text)))?.results, cost)
  })

/** Parallel's Search MCP server, with a key or without. */
export const parallel: Backend<Options> = {
  id: "parallel",
  label: "Parallel",
  colour: "#f59e0b",
  baseUrl: "https://search.parallel.ai/mcp",
  signupUrl: "https://platform.parallel.ai",
  key: {
    variable: "PARALLEL_API_KEY",
    endpointVariables: ["PARALLEL_BASE_URL"],
    otherHosts: ["api.parallel.ai", "mcp.parallel.ai"],
  },
  keyless: { allowance: "about 10 searches in quick succession", byDefault: true, waitMs: 2 * MINUTE },
  options,
  operations: {
    search: {
      keyless: true,
      price: (_, access) => ({ usd: modeOf(access) === "basic" || modeOf(access) === "advanced" ? 0.005 : 0.001 }),
      medianMs: (_, access) => MEDIAN_MS[modeOf(access)],
      filters: (query, access) =>
        applied({
          include: access.key ? fitTo(query, CAPACITY).include : keepsToSites(queryText(query, access), query),
          exclude: true,
          after: access.key,
          country: access.key && among(COUNTRIES, query.country),
        }),
      run: overHttp({
        request: (query, call) =>
          callTool(
            "web_search",
            {
              objective: query.words,
              search_queries: [queryText(query, call)],
              session_id: sessionOf(call),
            },
            call.key && configHeader(query, call),
          ),
        read,
      }),
    },
    read: {
      keyless: true,
      price: () => ({ usd: 0.001 }),
      medianMs: () => 2_500,
      run: overHttp({
        request: ({ url }, call) =>
          callTool("web_fetch", { urls: [url], full_content: true, session_id: sessionOf(call) }),
        read: (reply) => {
          const result = read(reply)
          return "_tag" in result ? result : page(result.value.hits[0], result.cost)
        },
      }),
    },
  },
}
