import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as Result from "effect/Result"
import { InvalidArguments } from "../../domain/errors.ts"
import { layerApp } from "../../layers/app/app.ts"
import { checkSetup } from "../../layers/app/library.ts"
import { variableSecrets } from "../../layers/secrets.ts"
import { toolsOf } from "../../layers/tools/all.ts"
import { layerTools } from "../../layers/tools/tools.ts"
import { layerFetch, layerOwnFetch } from "../../layers/transport/http-client.ts"
import { Reader } from "../../services/Reader.ts"
import { Search } from "../../services/Search.ts"
import { Secrets } from "../../services/Secrets.ts"
import { Tools } from "../../services/Tools.ts"
import { makeBridge } from "../bridge.ts"
import type { Searchlayer, SearchlayerOptions, Settings, Tool } from "./types.ts"

export type * from "./types.ts"

const webTools = toolsOf("library").filter(({ vendor }) => vendor === undefined)

const closed = (): Error => new InvalidArguments({ problem: "This searchlayer was closed. Create another." })

/**
 * Web search with failover, for code that does not use Effect. Keys come from `process.env`, and wrong settings throw.
 * It opens no file and no socket until the first call. Keep the result, to share its cache and limits.
 */
export const createSearchlayer = (settings: Settings, { stateFolder, fetch }: SearchlayerOptions = {}): Searchlayer => {
  const app = layerApp({
    ...Result.getOrThrow(checkSetup(settings)),
    stateFolder,
    secrets: Layer.succeed(Secrets, variableSecrets(process.env)),
    transport: fetch ? layerOwnFetch(fetch) : layerFetch,
  })
  // The app's stdout is not ours to log to.
  const { run, dispose } = makeBridge(
    Layer.provideMerge(layerTools(webTools), Layer.merge(app, Logger.layer([]))),
    closed,
  )

  const call = <Service, A, E, R extends Search | Reader | Tools>(
    service: Effect.Effect<Service, never, R>,
    method: (service: Service) => Effect.Effect<A, E>,
    options: { readonly signal?: AbortSignal | undefined } | undefined,
  ): Promise<A> => run(Effect.flatMap(service, method), options?.signal)

  return {
    search: (query, options) => call(Search, (it) => it.search(query, options), options),
    searchMany: (queries, options) => call(Search, (it) => it.searchMany(queries, options), options),
    read: (urls, options) => call(Reader, (it) => it.read(urls, options), options),
    tools: webTools.map(({ name, description, parameters }) => ({
      name,
      description,
      inputSchema: parameters.jsonSchema() as Tool["inputSchema"],
      execute: async (args, options) =>
        (await call(Tools, (it) => it.call(name, args, { caller: options?.caller }), options)).text,
    })),
    close: dispose,
  }
}
