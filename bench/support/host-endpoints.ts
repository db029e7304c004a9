// The two endpoints that only the hosts' own providers call: Ollama's search, and DeepSeek's search through a model.
import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { text } from "node:stream/consumers"
import type { Row } from "../../test/support/upstream.ts"
import { asked, json, send } from "../../test/support/upstream/wire.ts"
import { rowsOf, usualSize } from "./scenarios.ts"

const ollama = (rows: readonly Row[]): object => ({
  results: rows.map(({ title, url, text: content }) => ({ title, url, content })),
})

const messages = (rows: readonly Row[]): object => ({
  content: [
    {
      type: "web_search_tool_result",
      content: rows.map(({ url, title }) => ({ type: "web_search_result", url, title })),
    },
    { type: "text", text: "", citations: rows.map((row) => ({ url: row.url, cited_text: row.text })) },
  ],
})

export async function startHostEndpoints(): Promise<string> {
  const server = createServer(async (request, response) => {
    const rows = rowsOf(usualSize, asked("search", { query: await text(request) }))
    send(response, json(request.url?.endsWith("/messages") ? messages(rows) : ollama(rows)))
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}
