// An entry for an imagined host, which shows what a new one takes.
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { parameters } from "../../src/domain/input/parameters.ts"
import { defaults, override } from "../../src/domain/settings/settings.ts"
import { makeBridge } from "../../src/entries/bridge.ts"
import { type BuiltInTool, hostApp, hostSettingsDecoder, toolsOf } from "../../src/layers/app/host.ts"
import { Search } from "../../src/services/Search.ts"
import { Status } from "../../src/services/Status.ts"
import { Tools } from "../../src/services/Tools.ts"

export interface Host {
  readonly dataFolder: string
  config(): unknown
  secret(name: string): Promise<string | undefined>
  addTool(tool: {
    readonly name: string
    readonly description: string
    readonly schema: object
    run(args: unknown, session: string, signal?: AbortSignal): Promise<string>
  }): void
  addHealthCheck(problems: () => Promise<ReadonlyArray<string>>): void
  onStop(stop: () => Promise<void>): void
}

/** This host wants its searches as `url — text` lines. */
const provider: BuiltInTool = {
  name: "search",
  description: "Search the web.",
  parameters: parameters(Schema.Struct({ query: Schema.String })),
  readOnly: true,
  offeredBy: [],
  handler: Effect.map(Search, (search) => (args, options) => search.search(args.query, options)),
  render: ({ results }) => results.map(({ url, text }) => `${url} — ${text}`).join("\n"),
}

const decode = hostSettingsDecoder({})

export const install = (host: Host): void => {
  const tools = [provider, ...toolsOf("dsh")]
  const { layer } = hostApp({
    stateFolder: host.dataFolder,
    tools,
    settings: () => Effect.map(Effect.fromResult(decode(host.config())), (given) => override(defaults, given)),
    secret: ({ id }) => host.secret(id),
  })
  const { run, runTool, dispose } = makeBridge(layer)

  for (const { name, description, parameters } of tools) {
    host.addTool({
      name,
      description,
      schema: parameters.jsonSchema(),
      run: async (args, caller, signal) => {
        const call = Tools.use((service) => service.call(name, args, { caller }))
        return (await runTool(call, signal)).text
      },
    })
  }
  host.addHealthCheck(async () => (await run(Status.use((status) => status.report))).problems)
  host.onStop(dispose)
}
