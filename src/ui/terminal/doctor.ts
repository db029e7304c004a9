import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { LiveReport, RouteStatus, StatusReport } from "../../domain/usage/status.ts"
import { inWords } from "../../domain/time.ts"
import { version } from "../../domain/version.ts"
import { Status } from "../../services/Status.ts"
import { IDLE_REASONS } from "../view/idle-backends.ts"
import { type Command, type Surroundings, switchFlag } from "./command.ts"
import { table } from "./table.ts"
import { dollars, duration } from "../view/figures.ts"
import { type Paint, paintFor } from "./terminal.ts"

const stateText = (paint: Paint, { state, rest }: RouteStatus, now: number): string => {
  if (state === "ready") return paint("green", state)
  if (state !== "resting" || rest?.until === undefined) return paint("red", state.replace("-", " "))
  return paint("yellow", `resting ${inWords(Date.parse(rest.until) - now)} (${rest.kind})`)
}

const routesText = (paint: Paint, routes: ReadonlyArray<RouteStatus>, now: number): string => {
  if (routes.length === 0) return "No backend can search."
  const rows = routes.map((route, index) => [
    `${index + 1}`,
    route.backend,
    route.keySource ?? "keyless",
    stateText(paint, route, now),
    route.latencyMs === undefined ? "-" : duration(route.latencyMs),
    route.usd > 0 ? dollars(route.usd) : "free",
  ])
  const fallbacks = routes.filter(({ fallback }) => fallback).length
  const hints = [
    ...(fallbacks > 0 && fallbacks < routes.length ? ["Keyless routes are asked only once your own have failed."] : []),
    ...(fallbacks > 1 ? ["The keyless order varies with the query."] : []),
  ]
  const head = ["#", "Backend", "Key", "State", "Latency", "Price"].map((name) => paint("dim", name))
  return [table([head, ...rows], [0, 4, 5]), ...(hints.length > 0 ? [paint("dim", hints.join(" "))] : [])].join("\n")
}

const othersText = ({ backends }: StatusReport): Array<string> =>
  IDLE_REASONS.flatMap(([label, test]) => {
    const names = backends
      .filter(test)
      .map(({ id, state, keyVariable }) => (state === "no-key" && keyVariable ? `${id} (${keyVariable})` : id))
    return names.length > 0 ? [`${label}: ${names.join(", ")}`] : []
  })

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
  const now = yield* Clock.currentTimeMillis
  const problems = [...surroundings.problems, ...report.problems]
  const paint = paintFor(surroundings.terminal)
  const failed =
    live !== undefined && (live.checks.length === 0 || live.checks.some(({ problem }) => problem !== undefined))
  const problemsText = problems.map((problem) => `${paint("yellow", "!")} ${problem}`).join("\n")
  return {
    json: { version, settings: surroundings.settingsSource, proxy: surroundings.proxy, ...report, problems, ...live },
    text: () =>
      [
        factsText(report, surroundings),
        routesText(paint, report.routes, now),
        othersText(report).join("\n"),
        live && liveText(paint, live),
        problemsText ||
          (failed ? "" : `No problems found.${live ? "" : " doctor --live makes a real search with each backend."}`),
      ]
        .filter(Boolean)
        .join("\n\n"),
    failed,
  }
})
