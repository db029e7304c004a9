// DSH by its shape, with our plugin mounted from source. Its `fetch` reaches the fake upstream and nothing else.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeEach, onTestFinished, vi } from "vitest"
import { apply } from "../../src/entries/dsh/index.ts"
import { builtInBackends } from "../../src/layers/backends/all.ts"
import { tempDir } from "./process.ts"
import { startUpstream } from "./upstream.ts"

export const upstream = await startUpstream()
export const realFetch = globalThis.fetch

// Setting `baseUrl` would change which backends are used, so the vendors' own addresses are rerouted instead.
vi.stubGlobal("fetch", (address, init) => {
  const url = String(address)
  if (url.startsWith(`${upstream.url}/`)) return realFetch(url, init)
  const backend = builtInBackends.find(({ baseUrl }) => baseUrl && url.startsWith(baseUrl))
  if (backend === undefined) throw new Error(`No fake for ${url}`)
  return realFetch(url.replace(backend.baseUrl, upstream.baseUrl(backend.id)), init)
})
beforeEach(() => void upstream.reset())
afterAll(() => upstream.close())

/** The vendors that were asked, in order. */
export const asked = () => upstream.requests().map(({ vendor }) => vendor)

const registry = (map, field) => (item) => {
  if (map.has(item[field])) throw new Error(`${item[field]} is already registered`)
  map.set(item[field], item)
  return () => map.delete(item[field])
}

/** `env` is the launch environment, `stored` the credentials file, `project` its `.env`, and `services` replaces or adds services. */
export async function mountDsh(
  config?: unknown,
  { env = {}, stored = {}, project = {}, services = {}, taken = [] } = {},
) {
  const home = tempDir("dsh-home")
  const folder = join(home, "searchlayer")
  const [providers, tools, routes] = [new Map(), new Map(), new Map()]
  for (const name of taken) (name === "tavily" ? providers : tools).set(name, "theirs")
  const [disposers, starting] = [[], []]
  const find = (name) =>
    Object.entries({ env, file: stored, "project-env": project })
      .map(([source, values]) => ({ source, value: values[name] }))
      .find(({ value }) => value)
  const all = {
    web: { searchProviderId: "searchlayer", registerSearchProvider: registry(providers, "id") },
    tools: { register: registry(tools, "name") },
    credentials: {
      resolve: async (name) => find(name),
      describe: async (name) => ({
        configured: find(name) !== undefined,
        source: find(name)?.source,
        writable: !(name in env),
      }),
      set: async (name, value) => void (stored[name] = value),
      unset: async (name) => void delete stored[name],
    },
    agents: { currentInitiator: () => ({ id: "session-1" }) },
    dshHomePath: (name) => join(home, name),
    connection: { fetch: { register: registry(routes, "path") } },
    webServer: { register: registry(routes, "path") },
    ...services,
  }
  const host = {
    get: (name) => all[name],
    inject: (names, use) => names.every((name) => all[name]) && starting.push(use({ ...host, ...all })),
    effect: (start) => disposers.push(start()),
    on: () => {},
  }
  apply(host, config)
  await Promise.all(starting)
  const unmount = () => Promise.all(disposers.map((dispose) => dispose()))
  onTestFinished(async () => {
    await unmount()
    rmSync(home, { recursive: true })
  })

  const route = routes.get("/api/searchlayer.call")
  const post = async (body) => {
    const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) }
    return (await route.fetch(new Request("http://localhost/", init))).json()
  }
  return {
    folder,
    savedPath: join(folder, "page-settings.json"),
    providers,
    tools,
    route,
    stored,
    unmount,
    search: (query = "effect", provider = "searchlayer", signal?: AbortSignal) =>
      providers.get(provider).search({ query, maxResults: 8 }, signal),
    async tool(name, args, signal?: AbortSignal) {
      const { execute, output } = tools.get(name)
      return output.render(args, await execute(args, { signal, agent: { id: "session-2" } }))[0].text
    },
    /** A call of the page: its value, or `{ error }`. */
    async page(call, args?) {
      const reply = await post({ call, args })
      return reply.error ? reply : reply.value
    },
    audit: () =>
      (existsSync(folder) ? readdirSync(folder) : [])
        .filter((name) => name.startsWith("audit-"))
        .flatMap((name) => readFileSync(join(folder, name), "utf8").trim().split("\n"))
        .map((line) => JSON.parse(line)),
  }
}
