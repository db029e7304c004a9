// pi-web-access on the same questions, in each of the ways that it can be set up or called.
import { once } from "node:events"
import { readFileSync, writeFileSync } from "node:fs"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { join } from "node:path"
import { type Client, withClient } from "../support/mcp.ts"
import { piWebAccess } from "../support/programs.ts"
import { type Score, score } from "./judge.ts"
import type { Case, Page } from "./sets.ts"

/** Its default for `maxInlineContentChars`, about our default budget, and its least. */
const INLINE = { usual: 30_000, ours: 8_000, least: 1_000 }

interface Way {
  readonly name: string
  readonly inlineCharacters: number
  /** The fake Exa gives each page whole as its highlight. Without one, the peer shows the page's start. */
  readonly highlights?: boolean
  readonly ask: (client: Client, question: Case, pageUrl: string) => Promise<string>
}

const search: Way["ask"] = async (client, { query, pages }) =>
  (await client.call("web_search", { query, numResults: pages.length })).text

const fetchAndFind =
  (find?: (query: string) => object): Way["ask"] =>
  async (client, { query }, url) => {
    const { text } = await client.call("fetch_content", { url })
    const responseId = /responseId\W+(\w+)/.exec(text)?.[1]
    if (find === undefined || responseId === undefined) return text
    return `${text}\n${(await client.call("get_search_content", { responseId, urlIndex: 0, ...find(query) })).text}`
  }

const longestWords = (query: string, count: number): string[] =>
  query
    .split(/\s+/)
    .sort((a, b) => b.length - a.length)
    .slice(0, count)

const SEARCHES: readonly Way[] = [
  { name: "web_search, defaults", inlineCharacters: INLINE.usual, highlights: true, ask: search },
  { name: "web_search, 8,000 characters", inlineCharacters: INLINE.ours, highlights: true, ask: search },
  { name: "web_search, each page's start", inlineCharacters: INLINE.usual, ask: search },
  {
    name: "source_check, fetching pages",
    inlineCharacters: INLINE.usual,
    ask: async (client, { query, pages }) =>
      (await client.call("source_check", { claim: query, numResults: pages.length, fetchContent: true })).text,
  },
]

const READS: readonly Way[] = [
  { name: "fetch_content, defaults", inlineCharacters: INLINE.usual, ask: fetchAndFind() },
  {
    name: "then a fuzzy find of the query",
    inlineCharacters: INLINE.least,
    ask: fetchAndFind((findText) => ({ findText, findMode: "fuzzy" })),
  },
  {
    name: "then a find of its longest word",
    inlineCharacters: INLINE.least,
    ask: fetchAndFind((query) => ({ findText: longestWords(query, 1) })),
  },
  {
    name: "then a find of its three longest",
    inlineCharacters: INLINE.least,
    ask: fetchAndFind((query) => ({ findText: longestWords(query, 3) })),
  },
]

/** Scores each way to search, or to read, by its name. */
export async function scorePeer(task: "search" | "read", cases: readonly Case[]): Promise<Map<string, Score>> {
  let pages: readonly Page[] = []
  let highlights = false
  let asked = 0
  const pageUrl = (rank: number): string => `${url}/pages/${asked}/${rank}.md`
  const server = createServer((request, response) => {
    const rank = /(\d+)\.md$/.exec(request.url ?? "")?.[1]
    if (rank !== undefined)
      return void response.setHeader("content-type", "text/markdown; charset=utf-8").end(pages[Number(rank)]?.text)
    const results = pages.map(({ title, text }, at) => ({
      url: pageUrl(at),
      title,
      ...(highlights ? { highlights: [text] } : { text }),
    }))
    response.setHeader("content-type", "application/json").end(JSON.stringify({ results }))
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`

  const scores = new Map<string, Score>()
  for (const way of task === "search" ? SEARCHES : READS) {
    const program = piWebAccess(url, "exa")
    const file = join(program.env.HOME, "web-search.json")
    const settings = { maxInlineContentChars: way.inlineCharacters, ssrf: { allowRanges: ["127.0.0.1/32"] } }
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), ...settings }))
    highlights = way.highlights ?? false
    const result = await withClient(program, (client) =>
      score(cases, (question) => {
        pages = task === "search" ? question.pages : [question.page!]
        asked++
        return way.ask(client, question, pageUrl(0))
      }),
    )
    scores.set(way.name, result)
  }
  server.close().closeAllConnections()
  return scores
}
