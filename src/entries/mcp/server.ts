import * as NodeStdio from "@effect/platform-node-shared/NodeStdio"
import * as McpProtocol from "effect/ai/McpProtocol"
import * as McpSchema from "effect/ai/McpSchema"
import * as McpServer from "effect/ai/McpServer"
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Latch from "effect/Latch"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { SECOND } from "../../domain/time.ts"
import { version } from "../../domain/version.ts"
import type { ToolOptions } from "../../services/Tools.ts"
import type { Call } from "./calls.ts"
import tools from "./tools.generated.json" with { type: "json" }

export interface McpOptions {
  readonly config: string | undefined
  readonly tavily: boolean
}

/** The handshake goes first. The rest of the program loads at the first call, or after this long without one. */
const LOAD_AFTER_MS = SECOND / 4
/** Calls that are under way when stdin ends get this long to answer. */
const DRAIN_MS = 2 * SECOND

const protocols = [
  McpProtocol.v2026_07_28,
  McpProtocol.v2025_11_25,
  McpProtocol.v2025_06_18,
  McpProtocol.v2025_03_26,
  McpProtocol.v2024_11_05,
] as const

const hasProgressToken = Schema.is(Schema.Struct({ progressToken: McpSchema.ProgressToken }))

const reportProgress = (server: McpServer.McpServer["Service"], metadata: unknown): ToolOptions["onProgress"] =>
  hasProgressToken(metadata)
    ? ({ requestId, elapsedMs }) =>
        Effect.ignore(
          server.notifications["notifications/progress"]({
            progressToken: metadata.progressToken,
            progress: elapsedMs / SECOND,
            message: `Research ${requestId} is running`,
          }),
        )
    : undefined

type DeclaredTool = (typeof tools)[number]

const mount = (
  server: McpServer.McpServer["Service"],
  tool: DeclaredTool,
  loaded: Effect.Effect<Call>,
): Effect.Effect<void> =>
  server.addTool({
    tool: new McpSchema.Tool({
      name: tool.name,
      description: tool.description,
      inputSchema: tool.parameters as McpSchema.Tool["inputSchema"],
      ...(tool.readOnly && { annotations: { readOnlyHint: true, destructiveHint: false } }),
    }),
    annotations: Context.empty(),
    handle: Effect.fnUntraced(function* (args: unknown) {
      const { clientInfo, requestMetadata } = yield* McpSchema.McpRequestContext
      const options = { caller: clientInfo?.name, onProgress: reportProgress(server, requestMetadata) }
      const { text, failed } = yield* (yield* loaded)(tool.name, args, options)
      return new McpSchema.CallToolResult({ content: [{ type: "text", text }], ...(failed && { isError: true }) })
    }),
  })

const registrations = ({ config, tavily }: McpOptions): Layer.Layer<never, never, McpServer.McpServer> =>
  Layer.effectDiscard(
    Effect.gen(function* () {
      const server = yield* McpServer.McpServer
      const wanted = Latch.makeUnsafe()
      const loading = yield* Effect.timeoutOption(wanted.await, LOAD_AFTER_MS).pipe(
        Effect.andThen(Effect.promise(() => import("./calls.ts"))),
        Effect.flatMap(({ makeCall }) => makeCall(config)),
        Effect.forkScoped,
      )
      const loaded = Effect.andThen(wanted.open, Fiber.join(loading))
      for (const tool of tools) if (tavily || tool.vendor !== "tavily") yield* mount(server, tool, loaded)
    }),
  )

const stdinEnded = Effect.callback<void>((resume) => void process.stdin.once("end", () => resume(Effect.void)))

/** Serves MCP on stdio until stdin ends or the signal aborts. */
export const serveMcp = async (options: McpOptions, signal: AbortSignal): Promise<void> => {
  const session = McpServer.runStdio({ name: "searchlayer", version, protocols, registrations: registrations(options) })
  const exit = await Effect.raceFirst(session, Effect.andThen(stdinEnded, Effect.sleep(DRAIN_MS))).pipe(
    Effect.provide([McpServer.McpServer.layer, NodeStdio.layer]),
    // Nothing in this process collects spans.
    Effect.withTracerEnabled(false),
    (effect) => Effect.runPromiseExit(effect, { signal }),
  )
  if (exit._tag === "Failure" && !Cause.hasInterruptsOnly(exit.cause)) throw Cause.squash(exit.cause)
}
