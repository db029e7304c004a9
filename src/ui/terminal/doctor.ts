import * as Effect from "effect/Effect"
import { inWords } from "../../domain/time.ts"
import type { BackendStatus, LiveReport, RouteStatus, StatusReport } from "../../domain/usage/status.ts"
import { version } from "../../domain/version.ts"
import { Status } from "../../services/Status.ts"
import { idleBackends, stateOf } from "../view/backends.ts"
import { dollars, duration } from "../view/figures.ts"
import { type Scope, summaryOf, termsOf } from "../view/summary.ts"
import { translator } from "../view/text.ts"
import { type Command, type Surroundings, switchFlag } from "./command.ts"
import { heads, painted, table } from "./table.ts"
import { type Paint, paintFor } from "./terminal.ts"

const t = translator("en")

const stateText = (paint: Paint, route: RouteStatus): string => {
  const { tone, text } = stateOf(t, route)
  const { state, rest, cooldownMs = 0 } = route
  const left = state === "resting" && rest ? `, ${inWords(cooldownMs)} (${t(`outcome.${rest.kind}`)})` : ""
  return painted(paint, { tone, text: text + left })
}

const routesText = (paint: Paint, routes: ReadonlyArray<RouteStatus>): string => {
  if (routes.length === 0) return ""
  const rows = routes.map((route, index) => [
    `${index + 1}`,
    route.backend,
    route.keySource ?? (route.keyless ? "keyless" : "none needed"),
    stateText(paint, route),
    route.latencyMs === undefined ? "-" : duration(route.latencyMs),
    route.usd > 0 ? dollars(route.usd) : t("free"),
  ])
  const hints = [
    routes.some(({ fallback }) => fallback !== routes[0]?.fallback) &&
      "Keyless routes are asked only when your own fail or are slow.",
    routes.filter(({ takesTurns }) => takesTurns).length > 1 && "The keyless order varies with the query.",
  ].filter(Boolean)
  const head = heads(paint, ["#", "Backend", "Key", "State", "Latency", "Price"])
  return [table([head, ...rows], [0, 4, 5]), ...(hints.length > 0 ? [paint("dim", hints.join(" "))] : [])].join("\n")
}

const idleText = ({ backends }: StatusReport, scope: Scope): string => {
  const nameOf = ({ id, state, keyVariable }: BackendStatus): string =>
    state === "no-key" && keyVariable ? `${id} (${keyVariable})` : id
  return idleBackends(t, backends, scope)
    .map(({ title, members }) => `${title}: ${members.map(nameOf).join(", ")}`)
    .join("\n")
}

/** For a user who has only vendors' keyless allowances. */
const allowancesText = (paint: Paint, { routes, backends }: StatusReport, keySetting: string): string => {
  if (routes.length === 0 || routes.some(({ keyless }) => !keyless)) return ""
  const searchers = backends.filter(({ operation, state }) => operation === "search" && state !== "off")
  const allowances = searchers.flatMap(({ id, routes: own, allowance }) =>
    own.length > 0 && allowance ? [["", id, allowance]] : [],
  )
  const givers = searchers.filter(({ state, freeKey }) => freeKey && state !== "unused")
  const freeKeys = givers.map(({ id, freeKey = "", signupUrl = "" }) => ["", id, freeKey, signupUrl])
  return [
    paint("bold", "You have no key, and the keyless allowances are limited:"),
    table(allowances),
    givers.length > 0 && paint("bold", `A free key, set as ${keySetting}, gives more:`),
    table(freeKeys),
    ...givers.flatMap(({ id }) => termsOf(t, id) ?? []).map((terms) => paint("dim", terms)),
  ]
    .filter(Boolean)
    .join("\n")
}

const liveText = (paint: Paint, { checks, costUsd }: LiveReport): string => {
  const rows = checks.map(({ backend, keySource = "keyless", ms, problem }) => [
    problem === undefined ? paint("green", "ok") : paint("red", "failed"),
    backend,
    keySource,
    duration(ms),
    problem ?? "",
  ])
  return `${paint("bold", `Real searches (${dollars(costUsd)})`)}\n${table(rows, [3])}`
}

const factsText = (report: StatusReport, { settingsSource, proxy }: Surroundings): string =>
  table([
    ["Version", `searchlayer ${version} on Node ${process.versions.node}`],
    ["Settings", settingsSource],
    ["Store", report.store],
    ["Proxy", proxy ?? "none"],
  ])

export const doctor: Command = Effect.fnUntraced(function* (invocation, surroundings) {
  const status = yield* Status
  const live = switchFlag(invocation, "live") ? yield* status.live : undefined
  const report = yield* status.report
  const problems = [...surroundings.problems, ...report.problems]
  const { scope = "all", keySetting = "backends.<id>.apiKey" } = surroundings
  const paint = paintFor(surroundings.terminal)
  const failed =
    live !== undefined && (live.checks.length === 0 || live.checks.some(({ problem }) => problem !== undefined))
  const offers = report.offers.map(({ text }) => `${t("offer")} ${text}`)
  const problemsText = [...problems, ...offers].map((problem) => `${paint("yellow", "!")} ${problem}`).join("\n")
  return {
    json: { version, settings: surroundings.settingsSource, proxy: surroundings.proxy, ...report, problems, ...live },
    text: () =>
      [
        factsText(report, surroundings),
        summaryOf(t, report, scope)
          .map((sentence) => painted(paint, sentence))
          .join("\n"),
        routesText(paint, report.routes),
        idleText(report, scope),
        allowancesText(paint, report, keySetting),
        live && liveText(paint, live),
        problemsText ||
          (failed ? "" : `No problems found.${live ? "" : " doctor --live makes a real search with each backend."}`),
      ]
        .filter(Boolean)
        .join("\n\n"),
    failed,
  }
})
