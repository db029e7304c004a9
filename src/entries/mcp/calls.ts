import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { problemOf } from "../../domain/problem.ts"
import { layerStandalone } from "../../layers/app/standalone.ts"
import { tavilyTools } from "../../layers/tools/tavily.ts"
import { callTool, type Mount, type Tool } from "../../layers/tools/tools.ts"
import { webRead, webSearch } from "../../layers/tools/web.ts"
import { keepHeapSmall } from "./heap.ts"

/** `tools.generated.json` is generated from these. */
export const mcpTools: ReadonlyArray<Tool> = [webSearch, webRead, ...tavilyTools]

/** Calls a tool. A failure is text too, for the model to act on. */
export type Call = (
  name: string,
  args: unknown,
  mount: Mount,
) => Effect.Effect<{ readonly text: string; readonly failed: boolean }>

export const makeCall = (config: string | undefined): Effect.Effect<Call, never, Scope.Scope> =>
  Effect.map(Layer.build(layerStandalone(config)), (services) =>
    Effect.fnUntraced(
      function* (name, args, mount) {
        const tool = mcpTools.find((each) => each.name === name)
        if (tool === undefined) return yield* Effect.die(`There is no tool ${name}.`)
        const answer = yield* Effect.provideContext(callTool(tool, args, mount), services)
        keepHeapSmall()
        return { text: tool.render(answer), failed: false }
      },
      Effect.catchCause((cause) =>
        Cause.hasInterruptsOnly(cause)
          ? Effect.interrupt
          : Effect.succeed({ text: problemOf(Cause.squash(cause)).message, failed: true }),
      ),
    ),
  )
