// The backend direct in both real hosts, on a server of our own.
import { createServer } from "node:http"
import { afterAll, expect, it, onTestFinished } from "vitest"
import { createDsh } from "../support/dsh.ts"
import { createOpenClaw, withSettings } from "../support/openclaw.ts"
import { tarball } from "../support/pack.ts"
import { listen, startProxy } from "../support/proxy.ts"

const FACT = "The highest tides on Earth, of sixteen metres, are in the Bay of Fundy."
const site = await listen(
  createServer(({ url }, response) =>
    url?.startsWith("/search")
      ? response
          .writeHead(200, { "content-type": "application/json" })
          .end(JSON.stringify({ results: [{ url: "http://coast.example/", title: "Tides", content: "A snippet." }] }))
      : response.end(`<!doctype html><title>Tides</title><main><p>${FACT}</p></main>`),
  ),
)
afterAll(site.close)

const url = `http://127.0.0.1:${site.port}/`
const settings = (direct) => ({ store: "memory", readTop: 1, backends: { searxng: { baseUrl: url }, direct } })
const privateHosts = ["127.0.0.1"]

it("DSH reads a page once direct is named", async () => {
  const dsh = await createDsh()
  onTestFinished(() => dsh.close())
  await dsh.add("headless", await tarball())
  const read = async () => (await dsh.turn([{ name: "searchlayer_read", args: { url } }])).results[0].text
  dsh.configure({ searchlayer: settings({ privateHosts }) })
  expect(await read()).not.toContain(FACT)
  dsh.configure({ searchlayer: settings({ privateHosts, enabled: true }) })
  expect(await read()).toContain(FACT)
})

it("OpenClaw behind a proxy reads a private page past it, and a public one only with trustProxy", async () => {
  const [host, proxy] = await Promise.all([createOpenClaw(), startProxy({ "coast.example:80": site.port })])
  onTestFinished(() => (proxy.close(), host.close()))
  await host.install(await tarball())
  host.configure(withSettings(settings({ enabled: true, privateHosts })))
  const gateway = await host.startGateway({ env: { HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url } })
  const call = async (tool, args) => JSON.stringify(await gateway.invoke(tool, args))

  expect(await call("searchlayer_read", { url })).toContain(FACT)
  expect(await call("web_search", { query: "highest tides" })).toContain("A snippet.")
  expect(proxy.asked.filter((target) => /^(?:127|coast)/.test(target))).toEqual([])

  await gateway.reconfigure(withSettings(settings({ enabled: true, trustProxy: true })))
  expect(await call("web_search", { query: "highest tides" })).toContain(FACT)
  expect(proxy.asked).toContain("coast.example:80")
})
