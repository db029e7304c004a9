import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import type { InvalidSettings } from "../../../domain/errors.ts"
import { shapeOf } from "../../../domain/input/shape.ts"
import type { RouteStatus } from "../../../domain/usage/status.ts"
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
  const permitted = permittedBy(row.policy)
  const report = yield* (yield* Status).report
  const all = yield* Backends

  // The old plugin's `provider: auto` splits queries between two backends, until the page orders them.
  const isSplit = settings.isSplit && !settings.policy.use?.some((id) => saved.order?.includes(id))
  const withSplit = (routes: ReadonlyArray<RouteStatus>): ReadonlyArray<RouteStatus> =>
    routes.map((route) => (isSplit && !route.fallback ? { ...route, takesTurns: true } : route))

  const backends: Array<BackendView> = []
  for (const status of report.backends) {
    const backend = all.find(({ id }) => id === status.id)
    if (backend === undefined) continue
    const slot = yield* slotOf(context, backend, settings)
    // It could be asked as it is but waits to be named, and the page's switch is what names it.
    const waits = status.state === "no-key" && (status.onceNamed === "keyless" || (status.onceNamed && slot.holder))
    backends.push({
      ...status,
      state: waits ? "off" : status.state,
      routes: withSplit(status.routes),
      permitted: permitted.includes(status.id),
      slot,
    })
  }

  return {
    ...report,
    routes: withSplit(report.routes),
    offers: report.offers.filter(({ backend }) => permitted.includes(backend)),
    backends,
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
