import { startUpstream, type Upstream, type Vendor } from "../../test/support/upstream.ts"
import type { Order } from "./fake.ts"
import { startHostEndpoints } from "./host-endpoints.ts"
import { prose } from "./prose.ts"
import { scenarios } from "./scenarios.ts"
import { sum } from "./stats.ts"

const vendors: readonly Vendor[] = ["deepseek", "exa", "exa-rest", "parallel", "tavily"]
const upstreams = new Map<string, Upstream>()

async function obey(order: Order): Promise<string | number> {
  if ("serveHosts" in order) return startHostEndpoints()
  if ("count" in order) return sum(order.count.map(upstreams.get(order.url)!.count))
  const upstream = await startUpstream({ ...order.options, record: false })
  const behaviourOf = scenarios[order.serve](order.input as never)
  for (const vendor of vendors) upstream.on(vendor, behaviourOf(vendor))
  upstreams.set(upstream.url, upstream)
  return upstream.url
}

prose(1, "Made now, so that no request waits for it.")
process.on("message", async (order: Order & { id: number }) =>
  process.send?.({ id: order.id, value: await obey(order) }),
)
process.once("disconnect", () => process.exit())
