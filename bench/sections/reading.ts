// Reading with no vendor: a page's time beside pi-web-access, and what readTop adds to a snippet engine.
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { createServer } from "node:http"
import { join } from "node:path"
import { findOnPath } from "../../test/support/process.ts"
import { listen, startProxy } from "../../test/support/proxy.ts"
import { startSearx } from "../../test/support/searx.ts"
import { manuals, normal } from "../passages/sets.ts"
import { answered, type Client, withClient, withClients } from "../support/mcp.ts"
import { piWebAccess, searchlayer } from "../support/programs.ts"
import { prose } from "../support/prose.ts"
import { atMost, ms, whole, type Report, type Section } from "../support/report.ts"
import { interleaved, median, percentile, times } from "../support/stats.ts"

type Manuals = Readonly<Record<string, { readonly html: string; readonly markdown: string }>>

const PEER_DEADLINE_MS = 30_000
const SIZES = [
  { name: "100 KB", bytes: 100_000, rounds: 30 },
  { name: "2 MB", bytes: 2_000_000, rounds: 3 },
]

/** One page of Python's manual, or the bodies of as many of Node's as fill the size, as its one-page manual has them. */
function realPage(pages: Manuals, bytes: number): string {
  if (bytes <= 100_000) return pages["https://docs.python.org/3.11/library/functools.html"]!.html
  const parts = Object.entries(pages).flatMap(([url, { html }]) => (url.includes("nodejs.org") ? [html] : []))
  return parts.reduce((page, part) =>
    page.length < bytes ? page.replace("</body>", () => `${/<body[^>]*>([^]*)<\/body>/.exec(part)![1]}</body>`) : page,
  )
}

function generatedPage(bytes: number): string {
  const part = (at: number): string =>
    `<section><h2 id="s${at}">Part ${at}</h2><p>${prose(600, `a${at}`)} <a href="#s${at + 1}">Next</a></p>` +
    `<ul>${times(4, (item) => `<li><code>item${item}</code> ${prose(50, `b${at} ${item}`)}</li>`).join("")}</ul></section>`
  return `<!doctype html><html><head><title>A manual</title></head><body><nav><a href="/">Home</a></nav><main>${times(bytes / 1000, part).join("")}</main></body></html>`
}

const servePages = (pageAt: (host: string, path: string) => string | undefined): ReturnType<typeof listen> =>
  listen(
    createServer(({ headers, url = "" }, response) => {
      const page = pageAt(headers.host ?? "", url)
      response.writeHead(page ? 200 : 404, { "content-type": "text/html; charset=utf-8" }).end(page)
    }),
  )

async function pageTimes(report: Report, real: Manuals | undefined): Promise<void> {
  const pages = SIZES.map(({ bytes }) => (real ? realPage(real, bytes) : generatedPage(bytes)))
  const server = await servePages((_, path) => pages[Number(path[1])])
  const origin = `http://127.0.0.1:${server.port}`
  const peer = piWebAccess(origin)
  writeFileSync(join(peer.env.HOME, "web-search.json"), JSON.stringify({ ssrf: { allowRanges: ["127.0.0.1/32"] } }))
  const ours = searchlayer({ use: ["direct"], backends: { direct: { privateHosts: ["127.0.0.1"] } } })

  let reads = 0
  async function read(client: Client, size: number): Promise<number> {
    const tool = client.name === ours.name ? "web_read" : "fetch_content"
    // Each read has a URL of its own, so that no cache can answer.
    const { ok, text, ms: took } = await client.call(tool, { url: `${origin}/${size}/${reads++}` })
    if (tool === "fetch_content" && !ok && took >= PEER_DEADLINE_MS)
      report.note(`${client.name} gave up on ${SIZES[size]!.name} after ${ms(took)}, which counts as its time.`)
    else if (!ok || text.length < 2000) throw new Error(`${client.name} gave no page: ${text}`)
    return took
  }

  const firsts = await interleaved([ours, peer], 7, (program) => withClient(program, (client) => read(client, 0)))
  const rows = [{ name: `${SIZES[0]!.name}, a process's first call`, times: firsts.map(median) }]
  await withClients([ours, peer], async (clients) => {
    for (const [size, { name, rounds }] of SIZES.entries()) {
      const samples = await interleaved(clients, rounds, (client) => read(client, size))
      rows.push({ name: `${name} (${whole(Buffer.byteLength(pages[size]!))} bytes)`, times: samples.map(median) })
    }
  }).finally(server.close)

  report.table(
    [`Reading ${real ? "a real" : "a generated"} HTML page, call to answer`, "searchlayer", "pi-web-access"],
    rows.map(({ name, times: each }) => [name, ...each.map(ms)]),
  )
  report.targets(rows.map(({ name, times: [a, b] }) => atMost(`Half of pi-web-access's time, ${name}`, 0.5, a!, b!)))
}

/** Any of the query's words will do, and the text is the 40 words that match best, as a web engine gives. */
const SNIPPETS =
  "SELECT url, title, snippet(pages, 2, '', '', '…', 40) AS content FROM pages " +
  `WHERE pages MATCH '"' || replace(replace(:query, '"', ''), ' ', '" OR "') || '"' ORDER BY rank`

async function readTop(report: Report, pages: Manuals, data: string): Promise<void> {
  const served = (url: string): string => url.replace(/^https:\/\/([^/]+)/, "http://$1.example")
  const byUrl = new Map(Object.entries(pages).map(([url, { html }]) => [served(url), html]))
  const server = await servePages((host, path) => byUrl.get(`http://${host}${path}`))
  // readTop opens no private host, so the pages stand behind a proxy on loopback.
  const proxy = await startProxy(
    Object.fromEntries([...byUrl.keys()].map((url) => [`${new URL(url).host}:80`, server.port])),
  )
  const indexed = Object.entries(pages).map(([url, { markdown }]) => ({
    url: served(url),
    title: url.split("/").at(-1)!,
    text: markdown.replace(/\]\([^)]*\)|[[`*\\]/g, ""),
  }))
  const searx = await startSearx(indexed, SNIPPETS)

  const { tuning, heldOut } = manuals(join(data, "docs/questions.jsonl"), join(data, "manuals.json"))
  // The engine cannot split Chinese into words.
  const cases = [...tuning, ...heldOut].filter(({ query, answer }) => answer.length > 0 && !/\p{sc=Han}/u.test(query))
  const backends = { searxng: { baseUrl: searx.url }, direct: { trustProxy: true } }
  const counts = [0, 1, 3, 5]
  const programs = counts.map((count) => searchlayer({ backends, readTop: count, cacheTtlMinutes: 0 }))
  const samples = await withClients(
    programs.map((program) => ({ ...program, env: { ...program.env, HTTP_PROXY: proxy.url } })),
    (clients) =>
      interleaved(clients, cases.length, async (client, round) => {
        const { query, answer } = cases[round]!
        const { text, ms: took } = answered(await client.search(query))
        return { took, isKept: answer.every((each) => normal(text).includes(normal(each))) }
      }),
  ).finally(() => (proxy.close(), server.close(), searx.stop()))

  report.table(
    [`readTop on searx, ${cases.length} look-ups in manuals`, "Answers kept", "p50", "p95"],
    samples.map((each, index) => [
      String(counts[index]),
      `${Math.round((100 * each.filter(({ isKept }) => isKept).length) / each.length)}%`,
      ...[0.5, 0.95].map((share) =>
        ms(
          percentile(
            each.map(({ took }) => took),
            share,
          ),
        ),
      ),
    ]),
  )
}

export const section: Section = async (report, data) => {
  report.heading("Reading")
  const file = data && join(data, "manuals.json")
  const real = file && existsSync(file) ? (JSON.parse(readFileSync(file, "utf8")) as Manuals) : undefined
  await pageTimes(report, real)
  if (data && real && findOnPath("searx-run")) await readTop(report, real, data)
  else report.note("readTop was not measured. It needs searx, and --data with manuals.json and docs/questions.jsonl.")
}
