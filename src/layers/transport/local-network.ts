import * as Effect from "effect/Effect"
import type { PageNetwork } from "../../domain/backend/network.ts"
import { faultOf } from "./faults.ts"

/** What this machine knows of the network. Node's modules load with the first page. */
export const localNetwork: Pick<PageNetwork, "resolve" | "ownNetworks"> = {
  resolve: (host) =>
    Effect.tryPromise({
      try: async () => {
        const found = await process.getBuiltinModule("node:dns").promises.lookup(host, { all: true })
        return found.map(({ address }) => address)
      },
      catch: faultOf,
    }),
  ownNetworks: () =>
    Object.values(process.getBuiltinModule("node:os").networkInterfaces())
      .flat()
      .flatMap((each) => each?.cidr ?? []),
}
