// A key in every place that takes one, every failure repeating it, and then a search of all that was shown or written.
import { afterAll, expect, it } from "vitest"
import { builtInBackends } from "../../src/layers/backends/all.ts"
import { builtCommand, homeFor } from "../support/command.ts"
import { type Behaviour, disconnect, hang, startUpstream, status } from "../support/upstream.ts"

const up = await startUpstream()
afterAll(up.close)

const vendors = builtInBackends.filter(({ direct }) => !direct)
const MARK = "plantedsecret"
const backends = Object.fromEntries(
  vendors.map(({ id }, index) => {
    const apiKey = [`${MARK}-literal-${id}`, [{ source: "env", id: "REFERENCED" }, `${MARK}-pool-${id}`], undefined][
      index % 3
    ]
    return [id, { baseUrl: up.baseUrl(id), apiKey, timeoutSeconds: 0.3 }]
  }),
)
const env = {
  ...Object.fromEntries(
    vendors.flatMap(({ id, key }) => (key?.variable ? [[key.variable, `${MARK}-found-${id}`]] : [])),
  ),
  REFERENCED: `${MARK}-referenced`,
  HTTPS_PROXY: `http://user:${MARK}-proxy@127.0.0.1:1`,
}

const echo =
  (
    code: number,
    shape: (key: string) => unknown = (key) => ({ error: { message: key }, detail: key, message: key }),
  ): Behaviour =>
  (request, response) =>
    status(code, shape(request.key ?? ""), { location: `/?key=${request.key}`, "retry-after": `${request.key}` })(
      request,
      response,
    )

it.each([
  ...[307, 400, 401, 402, 403, 429, 500].map((code) => [`HTTP ${code}`, echo(code)]),
  ["a page under a 200", echo(200, (key) => `<html>${key}</html>`)],
  [
    "an MCP error",
    echo(200, (key) => ({ result: { isError: true, content: [{ type: "text", text: `x error (401): ${key}` }] } })),
  ],
  [
    "a result",
    echo(200, (key) => ({
      results: [{ url: `https://a.example/${key}`, title: key, content: key, raw_content: key }],
    })),
  ],
  ["a dropped connection", disconnect()],
  ["a hang", hang()],
])("no key is shown or stored after %s", async (_, behaviour) => {
  up.reset()
  for (const { id } of vendors) up.on(id, behaviour)
  const { cli, written } = homeFor(builtCommand, { backends, timeoutSeconds: 2 })
  const shown = []
  for (const command of [
    ["doctor", "--live"],
    ["search", "tides", "--json"],
    ["tavily", "research", "why", "--timeout", "1"],
    ["doctor", "--json"],
    ["audit", "--json"],
  ]) {
    shown.push(await cli(command, env))
  }
  const sentTo = new Set(up.requests().flatMap(({ vendor, key }) => (key?.includes(MARK) ? [vendor] : [])))
  expect(sentTo.size).toBe(vendors.length)
  expect(JSON.stringify(shown) + written()).not.toContain(MARK)
})
