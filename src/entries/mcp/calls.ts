import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import type * as Scope from "effect/Scope"
import { problemOf } from "../../domain/problem.ts"
import { layerStandalone } from "../../layers/app/standalone.ts"
import { type ToolOptions, Tools } from "../../services/Tools.ts"
import { keepHeapSmall } from "./heap.ts"

/** Calls a tool. A failure is text too, for the model to act on. */
export type Call = (
  name: string,
  args: unknown,
  options: ToolOptions,
) => Effect.Effect<{ readonly text: string; readonly failed: boolean }>

export const makeCall = (config: string | undefined): Effect.Effect<Call, never, Scope.Scope> =>
  Effect.map(Layer.build(layerStandalone("mcp", config)), (services) =>
    Effect.fnUntraced(
      function* (name, args, options) {
        const { text } = yield* Context.get(services, Tools).call(name, args, options)
        keepHeapSmall()
        return { text, failed: false }
      },
      // The server logs to stderr, where a backend's fault could show a key.
      (effect) => Effect.provideService(effect, Logger.CurrentLoggers, new Set()),
      Effect.catchCause((cause) =>
        Cause.hasInterruptsOnly(cause)
          ? Effect.interrupt
          : Effect.succeed({ text: problemOf(Cause.squash(cause)).message, failed: true }),
      ),
    ),
  )
