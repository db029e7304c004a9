import { once } from "node:events"
import { createServer } from "node:http"
import { createServer as createTcpServer } from "node:net"
import * as Effect from "effect/Effect"
import * as fc from "fast-check"
import { expect, it, onTestFinished } from "vitest"
import { layerNode } from "../../src/layers/transport/node.ts"
import { describeProxy, proxyFor, proxyProblems } from "../../src/layers/transport/proxy.ts"
import { Transport } from "../../src/services/Transport.ts"
import { holds } from "../support/fuzz.ts"
import { listen, startProxy } from "../support/proxy.ts"

const chosen = (env, url = "https://api.example/") => {
  const proxy = proxyFor(env)(new URL(url))
  return proxy && [proxy.variable, proxy.url?.protocol]
}

it.each([
  [{}, undefined],
  [{ HTTPS_PROXY: " ", https_proxy: "" }, undefined],
  [{ HTTPS_PROXY: "p:1", HTTP_PROXY: "p:2", ALL_PROXY: "p:3" }, ["HTTPS_PROXY", "http:"]],
  [{ HTTPS_PROXY: "p:1", https_proxy: '"https://p:2"' }, ["https_proxy", "https:"]],
  [{ HTTP_PROXY: "HTTP://p:2/" }, ["HTTP_PROXY", "http:"]],
  [{ all_proxy: "socks://p:3" }, ["all_proxy", "socks:"]],
  [{ HTTP_PROXY: "http://", HTTPS_PROXY: "p:1" }, ["HTTPS_PROXY", "http:"]],
  [{ HTTPS_PROXY: "ftp://p", ALL_PROXY: "socks5h://p" }, ["ALL_PROXY", "socks5h:"]],
  [{ HTTPS_PROXY: "p:99999" }, ["HTTPS_PROXY", undefined]],
])("chooses from %j", (env, expected) => expect(chosen(env)).toEqual(expected))

it("keeps HTTPS_PROXY, usable or not, away from plain HTTP", () => {
  for (const HTTPS_PROXY of ["p:1", "no url"]) expect(chosen({ HTTPS_PROXY }, "http://a.example/")).toBeUndefined()
})

it.each(["localhost:8888", "a.localhost", "LOCALHOST.", "127.0.0.1", "127.9.9.9", "[::1]", "[::ffff:127.0.0.1]"])(
  "never proxies %s",
  (host) => expect(chosen({ ALL_PROXY: "p:1" }, `http://${host}/`)).toBeUndefined(),
)

it.each([
  ["*", "a.example", true],
  ["Example.com", "a.example.com", true],
  [".example.com", "example.com", true],
  ["*.example.com", "a.b.example.com", true],
  ["example.com", "notexample.com", false],
  ["x, example.com:443", "example.com", true],
  ["example.com:8443", "example.com", false],
  ["a;b 10.0.0.0/8", "10.200.0.1:8080", true],
  ["10.0.0.0/8", "11.0.0.1", false],
  ["10.0.0.0/99,10.0.0.0/", "10.0.0.1", false],
  ["192.168.1.5:8080", "192.168.1.5:8080", true],
  ["fd00::/8", "[fd12::1]", true],
  ["[fd12::1]:8080", "[fd12::1]:8080", true],
  ["fd12:0::1", "[fd12::1]", true],
  ["127.0.0.1.example", "127.0.0.1.other", false],
])("with NO_PROXY=%s, %s is left out: %s", (NO_PROXY, host, isLeftOut) =>
  expect(chosen({ ALL_PROXY: "p:1", NO_PROXY }, `https://${host}/`) === undefined).toBe(isLeftOut),
)

it("names the variable in use and each unusable one, and shows no password", () => {
  const env = { HTTPS_PROXY: "ftp://u:hunter2@p", ALL_PROXY: "socks5://u:hunter2@p:1080", NO_PROXY: "a" }
  expect(describeProxy(env)).toBe("socks5://p:1080, from ALL_PROXY, except for a")
  expect(proxyProblems(env)).toEqual([expect.stringMatching(/^HTTPS_PROXY is not a proxy URL(?!.*hunter2)/)])
})

it("takes any text in the variables, and goes without a proxy only when NO_PROXY says so", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."a1:/.[]*,% @", "::", "10.0.0.1", "socks5://"), minLength: 1 })
  await holds(
    fc.property(text, text, (ALL_PROXY, NO_PROXY) => {
      if (chosen({ ALL_PROXY: `x${ALL_PROXY}`, NO_PROXY }) === undefined) expect(NO_PROXY).toContain("*")
      chosen({ ALL_PROXY, NO_PROXY }, "http://10.0.0.1/")
    }),
  )
})

const post = (events: string[]) =>
  Transport.use(({ send }) =>
    send(
      { url: "http://vendor.example/", headers: {}, body: "{}" },
      {
        connecting: () => events.at(-1) === "connecting" || events.push("connecting"),
        sent: () => events.push("sent"),
        head: (status) => void events.push(`${status}`),
        chunk: () => undefined,
      },
    ),
  )

it("keeps a tunnel for the next request, which is sent at once", async () => {
  const vendor = await listen(createServer((_, response) => response.end("{}")))
  const proxy = await startProxy({ "vendor.example:80": vendor.port })
  onTestFinished(() => (proxy.close(), vendor.close()))
  const events: string[] = []
  const twice = Effect.all([post(events), Effect.promise(() => new Promise(setImmediate)), post(events)])
  await Effect.runPromise(Effect.provide(twice, layerNode({ HTTP_PROXY: proxy.url })))
  expect([events, proxy.asked]).toEqual([["connecting", "sent", "200", "200"], ["vendor.example:80"]])
})

it.each(["http", "socks5"])("sends nothing through a silent %s proxy, and hangs up on a cancel", async (scheme) => {
  const server = createTcpServer()
  const { port, close } = await listen(server)
  onTestFinished(close)
  const [events, cancel] = [[], new AbortController()]
  const program = Effect.provide(post(events), layerNode({ ALL_PROXY: `${scheme}://127.0.0.1:${port}` }))
  const ended = Effect.runPromiseExit(program, cancel)
  const [socket] = await once(server, "connection")
  await once(socket, "data")
  cancel.abort()
  await Promise.all([ended, once(socket, "end")])
  expect(events).toEqual(["connecting"])
})
