import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { createDsh } from "../../test/support/dsh.ts"
import { checkout } from "../../test/support/installed.ts"
import { createOpenClaw, type Gateway, type OpenClaw } from "../../test/support/openclaw.ts"
import { tarball } from "../../test/support/pack.ts"
import { startFake, startHostFake } from "../support/fake.ts"
import { settingsFor } from "../support/programs.ts"
import { queryNumbered } from "../support/prose.ts"
import { ms, type Row, type Section, type Target } from "../support/report.ts"
import { interleaved, median, percentile, timed, times } from "../support/stats.ts"

const CALLS = 300
const MOST_LOAD_MS = 50
const PLUGIN_ID = "deepseek-search"

interface Timings {
  readonly loadMs: number
  /** Ours, then the host's own provider's. */
  readonly calls: readonly (readonly number[])[]
}

async function inDsh(settings: object, ownUrl: string): Promise<Timings> {
  const dsh = await createDsh()
  try {
    const config = {
      entry: pathToFileURL(join(checkout, "dist/dsh.js")).href,
      settings,
      providers: ["searchlayer", "deepseek-official"],
      queries: times(CALLS, queryNumbered),
    }
    const name = new URL("../support/dsh-probe.mjs", import.meta.url).href
    dsh.configure({}, [{ insert: [{ id: "probe", name, config }] }])
    const web = await dsh.startWeb({ env: { DEEPSEEK_API_KEY: "dummy", DEEPSEEK_SEARCH_BASE_URL: ownUrl } })
    const result = JSON.parse(await web.until(() => /probe: (.*)\n/.exec(web.output())?.[1]))
    if ("error" in result) throw new Error(result.error)
    return result as Timings
  } finally {
    await dsh.close()
  }
}

function gatewayOn(host: OpenClaw, provider: string, plugin: string, config: object): Promise<Gateway> {
  host.configure({
    tools: { web: { search: { provider } } },
    plugins: { entries: { [plugin]: { enabled: true, config } } },
  })
  return host.startGateway({ env: { OPENCLAW_GATEWAY_STARTUP_TRACE: "1" } })
}

/** The gateway's own account of importing the plugin and calling its `register`. */
function loadMsIn(trace: string): number {
  const [, load, register] = new RegExp(`${PLUGIN_ID}.*loadMs=([\\d.]+).*registerMs=([\\d.]+)`).exec(trace) ?? []
  if (load === undefined) throw new Error(`The gateway's trace has no load time:\n${trace}`)
  return Number(load) + Number(register)
}

async function inOpenClaw(settings: object, ownUrl: string): Promise<Timings> {
  const hosts = [await createOpenClaw(), await createOpenClaw()] as const
  try {
    await hosts[0].install(await tarball())
    const ours = await gatewayOn(hosts[0], "searchlayer", PLUGIN_ID, settings)
    const own = await gatewayOn(hosts[1], "ollama", "ollama", { webSearch: { baseUrl: ownUrl } })
    const calls = await interleaved([ours, own], CALLS, (gateway, round) =>
      timed(async () => {
        const { text, error } = await gateway.invoke("web_search", { query: queryNumbered(round) })
        if (!text.includes("www.example.com")) throw new Error(`A search failed: ${text || JSON.stringify(error)}`)
      }),
    )
    return { loadMs: loadMsIn(ours.output()), calls }
  } finally {
    await Promise.all(hosts.map((host) => host.close()))
  }
}

export const section: Section = async (report) => {
  const settings = settingsFor((await startFake("instant", undefined)).url, "tavily")
  const ownUrl = await startHostFake()
  const measured = [
    { host: "OpenClaw", own: "ollama", ...(await inOpenClaw(settings, ownUrl)) },
    { host: "DSH", own: "deepseek-official", ...(await inDsh(settings, ownUrl)) },
  ]
  report.heading("In the hosts")
  report.table(
    ["Host", "Provider", "First call", "p50", "p95"],
    measured.flatMap(({ host, own, calls }) =>
      calls.map((took, index): Row => [
        host,
        index === 0 ? "searchlayer" : own,
        ...[took[0]!, median(took), percentile(took, 0.95)].map(ms),
      ]),
    ),
  )
  report.targets(
    measured.map(({ host, loadMs }): Target => [`Loads in ${host} in under 50 ms`, ms(loadMs), loadMs < MOST_LOAD_MS]),
  )
}
