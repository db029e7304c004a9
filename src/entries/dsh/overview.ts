import * as Effect from "effect/Effect"
import type { InvalidSettings } from "../../domain/errors.ts"
import { shapeOf } from "../../domain/input/shape.ts"
import { isNamed } from "../../domain/routing/choice.ts"
import { Backends } from "../../services/Backends.ts"
import { Status } from "../../services/Status.ts"
import { TAVILY_TIMEOUT_SECONDS } from "../../services/Tavily.ts"
import type { Program } from "../../layers/app/program.ts"
import type { PageContext } from "./page-api.ts"
import { slotOf } from "./page-keys.ts"
import type { BackendView, Overview } from "../../ui/dsh/protocol.ts"
import { Options } from "./saved.ts"
import type { DshSettings } from "./settings.ts"

const optionsIn = ({ policy, tavily }: DshSettings): Overview["options"]["inherited"] => ({
  count: policy.count,
  maxTokens: policy.maxTokens,
  timeoutSeconds: policy.timeoutSeconds,
  cacheTtlMinutes: policy.cacheTtlMinutes,
  allowKeyless: policy.allowKeyless,
  merge: policy.merge,
  hedge: policy.hedge,
  dailyUsd: policy.budget.dailyUsd,
  monthlyUsd: policy.budget.monthlyUsd,
  tavilyCount: tavily.count,
  tavilyDepth: tavily.searchDepth,
  tavilyTimeoutSeconds: tavily.requestSeconds ?? TAVILY_TIMEOUT_SECONDS.search,
  tavilyKeyless: tavily.allowKeyless,
})

export const overview = Effect.fnUntraced(function* ({
  plugin,
  saved: file,
  settingsWith,
}: PageContext): Effect.fn.Return<Overview, InvalidSettings, Program> {
  const saved = yield* file.read
  const settings = yield* settingsWith(saved)
  const { policy, permitted } = settings
  const report = yield* (yield* Status).report
  const all = yield* Backends

  const backends: Array<BackendView> = []
  for (const status of report.backends) {
    const backend = all.find(({ id }) => id === status.id)
    if (backend === undefined) continue
    // Such a backend waits to be named, and the page's switch is what names it.
    const waits = status.state === "no-key" && backend.key?.onlyWhenNamed && !isNamed(backend, policy)
    const slot = yield* slotOf(plugin, backend, settings)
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
    pinned: plugin.host.get("web")?.searchProviderId,
    taken: [...plugin.taken],
    options: {
      saved: saved.options ?? {},
      inherited: optionsIn(yield* settingsWith({})),
      shapes: shapeOf(Options).properties ?? {},
    },
  }
})
