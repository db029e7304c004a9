// Who will see the next search, and who reads pages.
import type { BackendStatus, RouteStatus, StatusReport } from "../../domain/usage/status.ts"
import { isPhrase, type LabelOf, sentences, type Toned, type Translate } from "./text.ts"

export const labelsOf =
  (t: Translate, backends: ReadonlyArray<BackendStatus>): LabelOf =>
  (id) => {
    const backend = backends.find((each) => each.id === id)
    return backend?.direct ? t("direct") : (backend?.label ?? id)
  }

/** Chinese sets its own words apart from Latin ones, which `ListFormat` does not. */
const listOf = (t: Translate, names: Iterable<string>, type: Intl.ListFormatType): string =>
  new Intl.ListFormat(t("locale"), { type })
    .format(new Set(names))
    .replace(/(?<=[A-Za-z])(?=[和或])|(?<=[和或])(?=[A-Za-z])/g, " ")

const isReady = ({ state }: RouteStatus): boolean => state === "ready"

/** A cooldown after outages puts a route last, but does not rule it out. */
const isLastResort = ({ rest }: RouteStatus): boolean =>
  ["upstream", "unreachable", "timeout"].includes(rest?.kind ?? "")

/** The routes that a call may start with: those that are next, and any that take turns with them. */
const startingRoutes = (routes: ReadonlyArray<RouteStatus>): Array<RouteStatus> => {
  const next = routes.filter(({ isNext }) => isNext)
  const [only] = next
  if (next.length > 1 || !only?.takesTurns) return next
  const isAlike = [isReady, isLastResort].find((test) => test(only))
  return isAlike ? routes.filter((route) => route.group === only.group && isAlike(route)) : next
}

export const nextSearch = (t: Translate, { routes, backends }: StatusReport): Toned => {
  if (routes.length === 0) {
    const isOff = backends.some(({ operation, state }) => operation === "search" && state === "off")
    return { tone: "bad", text: t(isOff ? "next.allOff" : "next.noBackend") }
  }
  const starting = startingRoutes(routes)
  const isMerged = routes.filter(({ isNext }) => isNext).length > 1
  const isPassingOver = starting[0]?.fallback && routes.some(({ fallback }) => !fallback)
  const trouble = routes.some(({ state }) => state === "over-budget")
    ? t("why.over-budget")
    : !starting.some(isReady)
      ? t("next.noneReady")
      : isPassingOver && t("next.ownNotReady")
  if (starting.length === 0) return { tone: "bad", text: sentences(t, [trouble, t("next.fails")]) }

  const labels = starting.map(({ backend }) => labelsOf(t, backends)(backend))
  const names = listOf(t, labels, isMerged ? "conjunction" : "disjunction")
  const kind = starting.every(({ keyless }) => keyless) ? "keyless" : "own"
  const who = t(isMerged ? `next.merged.${kind}` : `next.${kind}`, { names })
  return { tone: trouble ? "warn" : "good", text: sentences(t, [trouble, who]) }
}

export const nextRead = (t: Translate, { readRoutes, backends }: StatusReport): Toned => {
  const labelOf = labelsOf(t, backends)
  const anyOf = (ids: ReadonlyArray<string>): string => listOf(t, ids.map(labelOf), "disjunction")
  if (readRoutes.length === 0) {
    const able = backends.filter(({ canRead, direct }) => canRead && !direct).map(({ id }) => id)
    return { tone: "warn", text: t("read.nobody", { names: anyOf(able) }) }
  }
  const first = startingRoutes(readRoutes).map(({ backend }) => backend)
  const proxy = readRoutes.some(({ state }) => state === "behind-proxy") && t("why.behind-proxy")
  if (first.length === 0) return { tone: "warn", text: sentences(t, [t("read.noneReady"), proxy]) }
  const later = readRoutes.filter((route) => isReady(route) && !first.includes(route.backend))
  const values = { names: anyOf(first), others: anyOf(later.map(({ backend }) => backend)) }
  return { tone: "good", text: sentences(t, [t(later.length > 0 ? "read.withOthers" : "read.by", values), proxy]) }
}

/** How much of searchlayer OpenClaw uses: all of it, only its provider `deepseek-search`, or none. */
export type Scope = "all" | "deepseek-only" | "none"

/** A search that another provider gets is not ours to foretell. */
export const summaryOf = (t: Translate, report: StatusReport, scope: Scope): Array<Toned> => [
  ...(scope === "none" ? [] : [nextSearch(t, report)]),
  scope === "all" ? nextRead(t, report) : { tone: "warn", text: t("read.unpinned") },
]

/** What a vendor that must be chosen keeps of its queries. */
export const termsOf = (t: Translate, id: string): string | undefined => {
  const phrase = `terms.${id}`
  return isPhrase(phrase) ? t(phrase) : undefined
}

/** Why a backend is offered, and on what terms. */
export const offerOf = (t: Translate, { backend, text }: StatusReport["offers"][number], labelOf: LabelOf): string =>
  sentences(t, [t("offer"), t("offer.more", { name: labelOf(backend) }), termsOf(t, backend) ?? text])

/** The problems that no backend's row shows. */
export const generalProblems = ({ problems, backends }: StatusReport): Array<string> =>
  problems.filter((problem) => !backends.some(({ routes }) => routes.some((route) => route.problem === problem)))
