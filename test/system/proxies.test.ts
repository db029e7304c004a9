// The built command behind real and broken proxies.
import { readFileSync, writeFileSync } from "node:fs"
import { createServer as createTlsServer } from "node:https"
import { connect, createServer } from "node:net"
import { join } from "node:path"
import { afterAll, expect, it, onTestFinished } from "vitest"
import { builtCommand, homeFor } from "../support/command.ts"
import { freePort, requireIsolation, run, start, succeeded, tempDir } from "../support/process.ts"
import { listen, startProxy } from "../support/proxy.ts"
import { readSample } from "../support/upstream.ts"

requireIsolation()

const folder = tempDir("ca")
const [keyFile, caFile] = [join(folder, "key.pem"), join(folder, "ca.pem")]
const names = "subjectAltName=DNS:api.deepseek.com,IP:127.0.0.1"
const selfSigned = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=company".split(" ")
await succeeded(run("openssl", [...selfSigned, "-addext", names, "-keyout", keyFile, "-out", caFile]))
const certificate = { key: readFileSync(keyFile), cert: readFileSync(caFile) }
const trusted = { NODE_EXTRA_CA_CERTS: caFile }

const answer = (_, response) =>
  response.writeHead(200, { "content-type": "application/json" }).end(readSample("deepseek/search-ok").body)
const vendor = await listen(createTlsServer(certificate, answer))
afterAll(vendor.close)

const home = (deepseek = {}, settings = {}) =>
  homeFor(builtCommand, {
    use: ["deepseek"],
    backends: { deepseek: { apiKey: "sk-0123456789abcdef", ...deepseek } },
    cacheTtlMinutes: 0,
    ...settings,
  })
const search = (env, deepseek?) => home(deepseek).json(["search", "tides"], env)

async function proxyToVendor(options?) {
  const proxy = await startProxy({ "api.deepseek.com:443": vendor.port }, options)
  onTestFinished(proxy.close)
  return proxy
}

it("searches through an HTTP proxy with a password, and names it when the password is wrong", async () => {
  const { port } = await proxyToVendor({ login: "me:p@ss" })
  expect((await search({ ...trusted, https_proxy: `me:p%40ss@127.0.0.1:${port}` })).results).toHaveLength(2)
  const { error } = await search({ ...trusted, HTTP_PROXY: `me:hunter2@127.0.0.1:${port}` })
  expect(error.message).toContain("refused its user name or password (HTTP 407)")
  expect(error.message).toContain(`(http://127.0.0.1:${port}, from HTTP_PROXY)`)
})

it("searches through a proxy that itself speaks TLS", async () => {
  const { port } = await proxyToVendor({ server: createTlsServer(certificate) })
  expect((await search({ ...trusted, HTTPS_PROXY: `https://127.0.0.1:${port}` })).results).toHaveLength(2)
})

it("searches through microsocks, beside a variable that cannot be used", async () => {
  const port = await freePort()
  // Only the proxy can look the vendor's name up.
  const hosts = join(folder, "hosts")
  writeFileSync(hosts, "127.0.0.1 api.deepseek.com\n")
  const script = `mount --bind "$0" /etc/hosts && exec microsocks -i 127.0.0.1 -p ${port} -u me -P p@ss`
  const socks = start("unshare", ["-m", "sh", "-c", script, hosts])
  onTestFinished(async () => void (await socks.stop()))
  await socks.until(
    () =>
      new Promise((resolve) => {
        const probe = connect(port, "127.0.0.1", () => resolve(probe.end())).on("error", () => resolve(false))
      }),
  )
  const deepseek = { baseUrl: `https://api.deepseek.com:${vendor.port}` }
  for (const scheme of ["socks5", "socks5h", "socks"]) {
    const env = { ...trusted, HTTPS_PROXY: "ftp://nowhere", ALL_PROXY: `${scheme}://me:p%40ss@127.0.0.1:${port}` }
    expect((await search(env, deepseek)).results).toHaveLength(2)
  }
  expect(socks.output().match(/connected to api.deepseek.com/g)).toHaveLength(3)

  const wrong = { ALL_PROXY: `socks5://me:hunter2@127.0.0.1:${port}`, HTTP_PROXY: "http://" }
  const { error } = await search(wrong, deepseek)
  expect(error.message).toMatch(/refused its user name or password.*socks5:\/\/127.0.0.1:\d+, from ALL_PROXY/)
  const { stdout } = await home().cli(["doctor"], wrong)
  expect(stdout).toContain(`socks5://127.0.0.1:${port}, from ALL_PROXY`)
  expect(stdout).toContain("HTTP_PROXY is not a proxy URL")
  expect(stdout + error.message).not.toContain("hunter2")
})

it("never goes without a proxy because its variable cannot be used", async () => {
  expect((await search({ HTTPS_PROXY: "ftp://nowhere" })).error.message).toContain("HTTPS_PROXY is not a proxy URL")
})

it("names NODE_EXTRA_CA_CERTS for a company's certificate, with a proxy and without", async () => {
  const { url } = await proxyToVendor()
  const errors = [await search({ HTTPS_PROXY: url }), await search({}, { baseUrl: `https://127.0.0.1:${vendor.port}` })]
  for (const { error } of errors) expect(error.message).toContain("NODE_EXTRA_CA_CERTS")
})

it("checks the vendor's name in its certificate, inside a tunnel", async () => {
  const proxy = await startProxy({ "other.example:443": vendor.port })
  onTestFinished(proxy.close)
  const { error } = await search({ ...trusted, HTTPS_PROXY: proxy.url }, { baseUrl: "https://other.example" })
  expect(error.message).toContain("ERR_TLS_CERT_ALTNAME_INVALID")
})

it.each([
  ["http", undefined],
  ["socks5", undefined],
  ["http", "HTTP/1.1 200 OK\r\n\r\n"],
])("charges nothing when an %s proxy accepts and stays silent (after %j), and names it", async (scheme, greeting) => {
  const silent = await listen(createServer((socket) => socket.once("data", () => greeting && socket.write(greeting))))
  onTestFinished(silent.close)
  // The cap has room for one search.
  const { json, audit } = home({ usdPerThousand: 10 }, { timeoutSeconds: 1.5, budget: { dailyUsd: 0.015 } })
  for (let round = 0; round < 2; round++) {
    const { error } = await json(["search", "tides"], { HTTPS_PROXY: `${scheme}://127.0.0.1:${silent.port}` })
    expect(error.message).toContain(`${scheme}://127.0.0.1:${silent.port}, from HTTPS_PROXY`)
  }
  expect(audit()).toMatchObject(Array(2).fill({ costUsd: 0, attempts: [{ outcome: "unreachable", unsent: true }] }))
  const { url } = await proxyToVendor()
  expect(await json(["search", "tides"], { ...trusted, HTTPS_PROXY: url })).toMatchObject({ exit: 0, costUsd: 0.01 })
})
