import { randomUUID } from "node:crypto"
import type { Dialect, Recorded, Reply, Row } from "../../support/upstream/types.ts"
import {
  asked,
  calls,
  characters,
  json,
  missingUrls,
  outside,
  readSample,
  text,
  texts,
} from "../../support/upstream/wire.ts"

const requestId = "00000000-0000-4000-8000-000000000020"

/** Ids are random, so servers in one process can share this. */
const researchTasks = new Map<string, { readonly input: string; polls: number }>()
const taskId = (path: string): string => path.slice("/research/".length)

const failure = (error: string, status = 400): Reply => json({ detail: { error } }, status)

function refuseSearch({ query, count, body }: Recorded): Reply | undefined {
  if (query.replaceAll(/-?site:\S+/g, "").trim() === "") return failure("Query cannot consist only of site: operators.")
  if (characters(query) > 1500) return failure("Query is too long. Max query length is 1500 characters.")
  if (outside(count, 0, 20)) return failure("Invalid max results. Must be between 0 and 20.")
  if (body.time_range && (body.start_date || body.end_date)) return readSample("tavily/400-dates-conflict")
  if (body.end_date && text(body.start_date) > text(body.end_date)) return failure("start_date is after end_date.")
  const isSuffix = (domain: string): boolean => /^\.?(?:\w+|(?:nhs|gov|co|edu|com)\.\w\w)$/.test(domain)
  if (
    [body.include_domains, body.exclude_domains].some((list) => texts(list).length > 0 && texts(list).every(isSuffix))
  )
    return failure("All domains in the list are invalid.")
  if (body.filter_by_language && !body.language) return failure("filter_by_language requires language.")
  if (body.include_domains_mode && texts(body.include_domains).length === 0) {
    return failure("include_domains_mode requires include_domains.")
  }
  if (body.country && (text(body.country).length < 3 || (body.topic ?? "general") !== "general")) {
    return failure("Invalid country. Must be a country's name, with the topic general.")
  }
  return undefined
}

function refuseCaller({ key, headers, operation }: Recorded): Reply | undefined {
  if (key && headers.authorization) return undefined
  if (headers["x-tavily-access-mode"] !== "keyless") return readSample("tavily/401-bad-key")
  if (operation === "search" || operation === "read") return undefined
  return json({ error: { code: "unsupported_endpoint", message: "This endpoint needs an API key." } }, 401)
}

function answer(request: Recorded, credits: number, payload: object): Reply {
  const wantsUsage = request.body.include_usage === true || request.params.get("include_usage") === "true"
  return json({ request_id: requestId, ...payload, response_time: 0.01, usage: wantsUsage ? { credits } : undefined })
}

function search(request: Recorded, rows: readonly Row[]): Reply {
  const { body, query } = request
  const dated = body.include_published_date === true || body.topic === "news"
  return answer(request, body.search_depth === "advanced" ? 2 : 1, {
    query,
    follow_up_questions: null,
    answer: body.include_answer ? `Tavily's answer to ${query}` : null,
    images: body.include_images ? ["https://tavily.example.com/image.png"] : [],
    results: rows.map((row, rank) => ({
      url: row.url,
      title: row.title ?? "",
      content: row.text,
      score: 0.9 / (rank + 1),
      raw_content: body.include_raw_content ? row.text : null,
      published_date: dated && row.date ? new Date(row.date).toUTCString() : undefined,
    })),
  })
}

function startResearch({ query, body }: Recorded): Reply {
  const id = randomUUID()
  researchTasks.set(id, { input: query, polls: 0 })
  const created = { request_id: id, created_at: new Date().toISOString(), status: "pending", input: query }
  return json({ ...created, model: body.model ?? "auto", response_time: 0.01 }, 201)
}

function pollResearch(request: Recorded, rows: readonly Row[]): Reply {
  const id = taskId(request.path)
  const task = researchTasks.get(id)
  if (!task) return failure("Research task not found.", 404)
  if (task.polls++ === 0) return json({ request_id: id, status: "pending", response_time: 0.01 }, 202)
  return answer(request, 18, {
    request_id: id,
    created_at: new Date().toISOString(),
    status: "completed",
    content: [`# ${task.input}`, ...rows.map((row, index) => `${row.text} [${index + 1}]`)].join("\n\n"),
    sources: rows.map((row) => ({ title: row.title ?? "", url: row.url, favicon: null })),
  })
}

export const dialect: Dialect = {
  longestQuery: 1500,
  understand(request) {
    const { body, path } = request
    if (calls(request, "POST", "/search")) return asked("search", { query: body.query, count: body.max_results })
    if (calls(request, "POST", "/extract")) return asked("read", { urls: body.urls, query: body.query })
    const site = { urls: body.url, query: body.instructions, count: body.limit }
    if (calls(request, "POST", "/crawl")) return asked("crawl", site)
    if (calls(request, "POST", "/map")) return asked("map", site)
    if (calls(request, "POST", "/research")) return asked("research", { query: body.input })
    if (request.method === "GET" && path.startsWith("/research/")) {
      return asked("research-status", { query: researchTasks.get(taskId(path))?.input })
    }
    return asked(calls(request, "GET", "/usage") ? "usage" : "unknown")
  },
  refuse(request) {
    const { operation, urls, query } = request
    const unauthorised = refuseCaller(request)
    if (unauthorised) return unauthorised
    if (operation === "search") return refuseSearch(request)
    if (operation === "research" && query === "") return failure("input is required.")
    const takesUrls = operation === "read" || operation === "crawl" || operation === "map"
    return takesUrls && outside(urls.length, 1, 20) ? failure("Between 1 and 20 URLs are required.") : undefined
  },
  render(request, rows) {
    const mapCredits = Math.ceil(rows.length / 10)
    const extractCredits = Math.floor(rows.length / 5)
    switch (request.operation) {
      case "read":
        return answer(request, extractCredits, {
          results: rows.map((row) => ({ url: row.url, title: row.title ?? null, raw_content: row.text, images: [] })),
          failed_results: missingUrls(request, rows).map((url) => ({ url, error: "Failed to fetch url" })),
        })
      case "crawl":
        return answer(request, mapCredits + extractCredits, {
          base_url: request.urls[0],
          results: rows.map((row) => ({ url: row.url, raw_content: row.text })),
        })
      case "map":
        return answer(request, mapCredits, { base_url: request.urls[0], results: rows.map((row) => row.url) })
      case "research":
        return startResearch(request)
      case "research-status":
        return pollResearch(request, rows)
      case "usage":
        return readSample("tavily/usage-ok")
      default:
        return search(request, rows)
    }
  },
  throttle: ({ key }) => readSample(key ? "tavily/429-rate" : "tavily/429-keyless-cap"),
}
