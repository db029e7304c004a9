// The vendors whose whole dialect fits on one screen.
import type { Asked, Dialect, Incoming, Reply, Row } from "./types.ts"
import {
  asked,
  calls,
  characters,
  isoDay,
  isoTime,
  json,
  outside,
  pageFor,
  plain,
  readSample,
  texts,
  zonelessTime,
} from "./wire.ts"

const searchAt = (request: Incoming, method: string, path: string, query: unknown, count?: unknown): Asked =>
  calls(request, method, path) ? asked("search", { query, count }) : asked("unknown")

export const searxng: Dialect = {
  understand: (request) => searchAt(request, "GET", "/search", request.params.get("q")),
  refuse({ params, query }) {
    if (params.get("format") !== "json") {
      return { status: 200, headers: { "content-type": "text/html" }, body: "<!doctype html><title>SearXNG</title>" }
    }
    if (/(^|\s)!!/.test(query)) return { status: 302, headers: { location: "/searxng/external-bang" }, body: "" }
    return query === "" ? json({ error: "No query" }, 400) : undefined
  },
  render: ({ query }, rows) =>
    json({
      query,
      results: rows.map((row, rank) => ({
        url: row.url,
        title: row.title ?? "",
        content: row.text,
        engine: "duckduckgo",
        engines: ["duckduckgo"],
        score: 1 / (rank + 1),
        publishedDate: zonelessTime(row) ?? null,
      })),
      answers: [],
      corrections: [],
      infoboxes: [],
      suggestions: [],
      unresponsive_engines: [],
    }),
  throttle: () => plain("Too Many Requests", 429),
}

export const brave: Dialect = {
  understand: (request) =>
    searchAt(request, "GET", "/res/v1/web/search", request.params.get("q"), request.params.get("count")),
  refuse({ headers, query, count }) {
    if (!headers["x-subscription-token"]) return readSample("brave/422-bad-key")
    const fits = !outside(characters(query), 1, 400) && query.trim().split(/\s+/).length <= 50
    if (fits && !outside(count, 1, 20)) return undefined
    const error = { status: 422, code: "VALIDATION", detail: "Unable to validate request parameter(s)" }
    return json({ type: "ErrorResponse", error }, 422)
  },
  render({ query }, rows) {
    const results = rows.map((row) => ({
      title: row.title ?? "",
      url: row.url,
      description: row.text,
      page_age: zonelessTime(row),
    }))
    const web = rows.length > 0 ? { type: "search", results } : undefined
    return json({ type: "search", query: { original: query }, web })
  },
  throttle: () => readSample("brave/429-rate"),
}

const bochaError = (status: number, message: string): Reply => json({ message, log_id: "1", code: `${status}` }, status)

const beijingTime = (row: Row): string | undefined =>
  row.date && new Date(Date.parse(row.date) + 8 * 3_600_000).toISOString().slice(0, 19)

export const bocha: Dialect = {
  understand: (request) => searchAt(request, "POST", "/v1/web-search", request.body.query, request.body.count),
  refuse({ key, headers, query, count }) {
    if (!key || !headers.authorization) return bochaError(401, "Invalid API KEY")
    return query === "" || outside(count, 1, 50) ? bochaError(400, "Invalid parameter") : undefined
  },
  render({ body }, rows) {
    const value = rows.map((row) => ({
      name: row.title ?? "",
      url: row.url,
      snippet: row.text.slice(0, 100).toWellFormed(),
      summary: body.summary === true ? row.text : undefined,
      siteName: "example",
      datePublished: row.date && `${beijingTime(row)}+08:00`,
      // Bocha really does label Beijing time as UTC.
      dateLastCrawled: row.date ? `${beijingTime(row)}Z` : null,
    }))
    return json({ code: 200, log_id: "1", msg: null, data: { _type: "SearchResponse", webPages: { value } } })
  },
  throttle: () => bochaError(429, "You have reached the request limit"),
}

export const serper: Dialect = {
  understand: (request) => searchAt(request, "POST", "/search", request.body.q, request.body.num),
  refuse({ headers, query }) {
    if (!headers["x-api-key"]) return readSample("serper/403-bad-key")
    return query === "" ? json({ message: "Missing query parameter", statusCode: 400 }, 400) : undefined
  },
  render: ({ query }, rows) =>
    json({
      searchParameters: { q: query, type: "search", engine: "google" },
      organic: rows.map((row, rank) => ({
        title: row.title ?? "",
        link: row.url,
        snippet: row.text,
        date: row.date && new Date(row.date).toLocaleDateString("en-US", { dateStyle: "medium", timeZone: "UTC" }),
        position: rank + 1,
      })),
      credits: 1,
    }),
  throttle: () => json({ message: "Too many requests", statusCode: 429 }, 429),
}

const perplexityError = (code: number, type: string, message: string): Reply =>
  json({ error: { message, type, code } }, code)

export const perplexity: Dialect = {
  understand: (request) => searchAt(request, "POST", "/search", request.body.query, request.body.max_results),
  refuse({ key, headers, query, count, body }) {
    if (!key || !headers.authorization) return perplexityError(401, "invalid_api_key", "Invalid API key provided.")
    const domains = texts(body.search_domain_filter)
    const mixed = new Set(domains.map((domain) => domain.startsWith("-"))).size > 1
    const dates = texts([body.search_after_date_filter, body.search_before_date_filter])
    const misspeltDate = dates.some((date) => !/^\d\d?\/\d\d?\/\d{4}$/.test(date))
    const wrong = query === "" || outside(count, 1, 20) || domains.length > 20 || mixed || misspeltDate
    return wrong ? json({ detail: [{ loc: ["body"], msg: "Invalid value", type: "value_error" }] }, 422) : undefined
  },
  render: (_request, rows) =>
    json({
      id: "00000000-0000-4000-8000-000000000050",
      results: rows.map((row) => ({
        title: row.title ?? "",
        url: row.url,
        snippet: row.text,
        date: isoDay(row) ?? null,
        last_updated: null,
      })),
    }),
  throttle: () => perplexityError(429, "rate_limit_exceeded", "Rate limit exceeded."),
}

export const firecrawl: Dialect = {
  understand: (request) =>
    calls(request, "POST", "/v2/scrape")
      ? asked("read", { urls: request.body.url })
      : searchAt(request, "POST", "/v2/search", request.body.query, request.body.limit),
  refuse({ operation, urls, query, count, body }) {
    const bothLists = texts(body.includeDomains).length > 0 && texts(body.excludeDomains).length > 0
    const wrongSearch = outside(characters(query), 1, 500) || outside(count, 1, 100) || bothLists
    const wrong = operation === "read" ? urls.length !== 1 : wrongSearch
    return wrong ? json({ success: false, error: "Invalid request body" }, 400) : undefined
  },
  render(request, rows) {
    if (request.operation === "search") {
      const web = rows.map((row) => ({ url: row.url, title: row.title ?? "", description: row.text }))
      return json({ success: true, data: { web }, creditsUsed: 2, id: "00000000-0000-4000-8000-000000000040" })
    }
    const page = pageFor(request, rows)
    const metadata = { title: page?.title ?? undefined, sourceURL: request.urls[0], statusCode: page ? 200 : 404 }
    return json({ success: true, data: { markdown: page?.text ?? "Not found", metadata } })
  },
  throttle: ({ key }) =>
    key
      ? json({ success: false, error: "Rate limit exceeded." }, 429, { "retry-after": "1" })
      : readSample("firecrawl/429-keyless-cap"),
}

export const jina: Dialect = {
  understand: ({ method, target }) =>
    method === "GET" && /^\/https?:/.test(target) ? asked("read", { urls: target.slice(1) }) : asked("unknown"),
  refuse: () => undefined,
  render(request, rows) {
    const page = pageFor(request, rows)
    const data = {
      title: page ? (page.title ?? "") : "Not found",
      url: request.urls[0],
      publishedTime: page && isoTime(page),
      warning: page ? undefined : "Target URL returned error 404: Not Found",
      content: page?.text ?? "There is nothing here.",
    }
    if (request.headers.accept?.includes("application/json")) return json({ code: 200, status: 20000, data })
    const parts = [
      `Title: ${data.title}`,
      `URL Source: ${data.url}`,
      data.publishedTime && `Published Time: ${data.publishedTime}`,
      data.warning && `Warning: ${data.warning}`,
      `Markdown Content:\n${data.content}`,
    ]
    return plain(parts.filter(Boolean).join("\n\n"))
  },
  throttle: () => readSample("jina/429-rate"),
}
