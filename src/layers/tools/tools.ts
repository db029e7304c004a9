import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { InvalidArguments } from "../../domain/errors.ts"
import type { Receipt } from "../../domain/results/results.ts"
import { flatten } from "../../domain/text/clean.ts"
import { quote } from "../../domain/text/mask.ts"
import { Calls } from "../../services/Calls.ts"
import { type Tool, Tools } from "../../services/Tools.ts"

/** Runs these tools. It needs only the services that they call. */
export const layerTools = <R>(tools: ReadonlyArray<Tool<unknown, object, R>>): Layer.Layer<Tools, never, R | Calls> =>
  Layer.effect(
    Tools,
    Effect.gen(function* () {
      const calls = yield* Calls
      const mounted = yield* Effect.forEach(tools, (tool) => Effect.map(tool.handler, (run) => ({ ...tool, run })))

      return Tools.of({
        call: Effect.fnUntraced(function* (name, raw, options = {}) {
          const tool = mounted.find((each) => each.name === name)
          if (tool === undefined) return yield* new InvalidArguments({ problem: `There is no tool ${quote(name)}.` })

          const run = Effect.gen(function* () {
            const { args, ignored } = yield* tool.parameters.decode(raw)
            // It may have been a filter, and the model must not take it for applied.
            if (ignored.length > 0) {
              const known = tool.parameters.names().join(", ")
              yield* calls.note(`Ignored ${ignored.slice(0, 10).map(quote).join(", ")}: this tool takes ${known}.`)
            }
            const answer: Partial<Receipt> = yield* tool.run(args, options)
            // A service that an app replaced has its notes in its answer alone.
            yield* calls.record({ notes: answer.notes ?? [] })
            return answer
          })
          const answer = yield* calls.audited(name)(run, raw, options)
          const body = tool.render(answer)
          return { answer, body, text: [...answer.notes.map((note) => `Note: ${flatten(note)}`), body].join("\n") }
        }),
      })
    }),
  )
