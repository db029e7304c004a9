import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import type { InvalidSettings } from "../../../domain/errors.ts"
import { shapeOf } from "../../../domain/input/shape.ts"
import { isNamed } from "../../../domain/routing/choice.ts"
import { Backends } from "../../../services/Backends.ts"
import { Status } from "../../../services/Status.ts"
import type { Program } from "../../../layers/app/program.ts"
import { slotOf } from "./keys.ts"
import type { BackendView, OptionName, Overview } from "../protocol.ts"
import type { PageContext } from "./context.ts"
import { Options, optionSections } from "./options.ts"
import { optionsIn, permittedBy, withSaved } from "./settings.ts"

const sections = Struct.keys(optionSections).map((id) => ({
  id,
  names: Object.keys(optionSections[id]) as Array<OptionName>,
}))

export const overview = Effect.fnUntraced(function* (
  context: PageContext,
): Effect.fn.Return<Overview, InvalidSettings, Program> {
  const [row, saved] = [yield* context.row, yield* context.saved.read]
  const settings = withSaved(row, saved)
  const { policy } = settings
  const permitted = permittedBy(row.policy)
  const report = yield* (yield* Status).report
  const all = yield* Backends

  const backends: Array<BackendView> = []
  for (const status of report.backends) {
    const backend = all.find(({ id }) => id === status.id)
    if (backend === undefined) continue
    // Such a backend waits to be named, and the page's switch is what names it.
    const waits = status.state === "no-key" && backend.key?.onlyWhenNamed && !isNamed(backend, policy)
    const slot = yield* slotOf(context, backend, settings)
    backends.push({ ...status, state: waits ? "off" : status.state, permitted: permitted.includes(status.id), slot })
  }

  const order = saved.order ?? []
  const isPlaced = (fallback: boolean): boolean =>
    backends.some(({ id, routes }) => routes[0]?.fallback === fallback && order.includes(id))
  const shown = new Set(backends.flatMap(({ routes }) => routes.map(({ problem }) => problem)))
  return {
    backends,
    problems: report.problems.filter((problem) => !shown.has(problem)),
    order,
    varies: { own: settings.isSplit && !isPlaced(false), fallback: !policy.use && !isPlaced(true) },
    pinned: context.pinned,
    taken: context.taken,
    options: {
      saved: saved.options ?? {},
      inherited: optionsIn(row),
      sections,
      shapes: shapeOf(Options).properties ?? {},
    },
  }
})
