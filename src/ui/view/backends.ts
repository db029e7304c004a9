// The list of backends: those in use, in the planner's groups, and the rest by why they are not.
import { inWords } from "../../domain/time.ts"
import type { BackendStatus, RouteStatus } from "../../domain/usage/status.ts"
import { dollars, duration } from "./figures.ts"
import type { Scope } from "./summary.ts"
import { sentences, type Tone, type Toned, type Translate } from "./text.ts"

export interface BackendGroup<Backend> {
  readonly id: Exclude<RouteStatus["group"], "direct"> | "read"
  readonly title: string
  readonly hint: string
  readonly members: ReadonlyArray<Backend>
}

const groupOf = ({ routes: [first], operation }: BackendStatus): BackendGroup<never>["id"] | undefined =>
  first && (operation === "read" || first.group === "direct" ? "read" : first.group)

/** `backends` are in the order of asking. A backend that has a key is listed once, for that key. */
export const groupsInUse = <Backend extends BackendStatus>(
  t: Translate,
  backends: ReadonlyArray<Backend>,
): Array<BackendGroup<Backend>> => {
  const ids = [...new Set(backends.flatMap((backend) => groupOf(backend) ?? []))]
  const asked = backends.filter(
    ({ operation, routes }) => operation === "search" && routes.some(({ isNext }) => isNext),
  )
  return ids.map((id, index) => {
    const members = backends.filter((backend) => groupOf(backend) === id)
    const isFirst = index === 0
    const name = id === "found" && isFirst ? "configured" : id === "keyless" && !isFirst ? "fallback" : id
    const takesTurns = members.length > 1 && members.some(({ routes }) => routes[0]?.takesTurns)
    const isMerged = asked.length > 1 && members.some((member) => asked.includes(member))
    const when = isFirst ? "group.first" : "group.later"
    const hint = isMerged
      ? t("group.merged")
      : sentences(t, [t(id === "read" ? "group.read.hint" : when), takesTurns && t("group.takesTurns")])
    return { id, title: t(`group.${name}`), hint, members }
  })
}

const IDLE_REASONS = ["no-key", "once-named.keyless", "once-named.key", "off", "unused"] as const

const idleReason = ({ state, onceNamed }: BackendStatus): string =>
  state === "no-key" && onceNamed ? `once-named.${onceNamed}` : state

/** The backends that have no route, by the reason. */
export const idleBackends = (
  t: Translate,
  backends: ReadonlyArray<BackendStatus>,
  scope: Scope,
): Array<{ readonly title: string; readonly members: ReadonlyArray<BackendStatus> }> =>
  IDLE_REASONS.map((reason) => ({
    title: t(reason === "unused" && scope === "deepseek-only" ? "idle.deepseek-only" : `idle.${reason}`),
    members: backends.filter((backend) => idleReason(backend) === reason),
  })).filter(({ members }) => members.length > 0)

const TONES: Readonly<Record<BackendStatus["state"], Tone>> = {
  ready: "good",
  resting: "warn",
  "over-budget": "warn",
  "behind-proxy": "warn",
  "key-refused": "bad",
  "no-key": "quiet",
  off: "quiet",
  unused: "quiet",
}

export const stateOf = (t: Translate, { state }: Pick<BackendStatus, "state">): Toned => ({
  tone: TONES[state],
  text: t(`state.${state}`),
})

const spanOf = (t: Translate, ms: number): string =>
  inWords(ms).replace(/[a-z]+$/, (unit) => t(`unit.${unit as "s" | "min" | "h"}`))

/** Why a route is not ready, and for how long. */
const troubleOf = (t: Translate, { state, rest, keyless, cooldownMs }: RouteStatus): string => {
  if (rest === undefined) return t(state === "behind-proxy" ? "why.behind-proxy" : "why.over-budget")
  const isSpent = keyless && (rest.kind === "rate-limited" || rest.kind === "quota")
  const reason = t(state === "key-refused" ? "why.key-refused" : isSpent ? "why.keyless" : `why.${rest.kind}`)
  return sentences(t, [reason, cooldownMs !== undefined && t("cooldownEnds", { when: spanOf(t, cooldownMs) })])
}

export interface BackendRow {
  readonly state: Toned
  /** Its keys' sources, its price and its latency. */
  readonly facts: ReadonlyArray<string>
  /** One for each route that is not ready. `detail` is the cause and cure, in English, where the kind does not tell them. */
  readonly troubles: ReadonlyArray<Toned & { readonly detail: string | undefined }>
}

const accessOf = ({ direct }: BackendStatus, { keyless }: RouteStatus): "direct" | "keyless" | "server" =>
  direct ? "direct" : keyless ? "keyless" : "server"

export const backendRow = (t: Translate, backend: BackendStatus, sources = backend.keySources): BackendRow => {
  const { routes } = backend
  // A refused key must not hide behind its keyless allowance.
  const lead = routes.find(({ state, group }) => state === "ready" && group === routes[0]?.group) ?? routes[0]
  if (lead === undefined) return { state: stateOf(t, backend), facts: sources, troubles: [] }

  const facts = [
    ...(sources.length > 0 ? sources : [t(`access.${accessOf(backend, lead)}`)]),
    lead.usd > 0 ? t("price", { price: dollars(lead.usd * 1000) }) : t("free"),
    ...(lead.latencyMs === undefined ? [] : [t("latency", { time: duration(lead.latencyMs) })]),
    ...(!lead.keyless && routes.some(({ keyless }) => keyless) ? [t("access.alsoKeyless")] : []),
  ]
  const troubles = routes
    .filter(({ state }) => state !== "ready")
    .map((route) => {
      const sentence = troubleOf(t, route)
      const isOneOfSeveral = route !== lead || sources.length > 1
      const hasOwnCause = route.state === "resting" && ["auth", "unreachable"].includes(route.rest?.kind ?? "")
      return {
        tone: TONES[route.state],
        text: isOneOfSeveral
          ? t("labelled", { label: route.keySource ?? t("access.keyless"), text: sentence })
          : sentence,
        detail: hasOwnCause ? route.problem : undefined,
      }
    })
  return { state: stateOf(t, lead), facts, troubles }
}
