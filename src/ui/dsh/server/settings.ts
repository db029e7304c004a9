// What the page saved, laid over the row's config.
import * as Struct from "effect/Struct"
import { chosenBackends } from "../../../domain/routing/choice.ts"
import { override, type Policy } from "../../../domain/settings/settings.ts"
import { builtInBackends } from "../../../layers/backends/all.ts"
import { TAVILY_TIMEOUT_SECONDS } from "../../../services/Tavily.ts"
import { type Options, optionSections } from "./options.ts"
import type { Saved } from "./saved.ts"

/** What holds only for the provider `tavily` and the five tools. */
export interface TavilyDefaults {
  readonly count: number
  readonly searchDepth: string
  /** Unless it is set, each operation has its own: Tavily itself gives a crawl longer than a search. */
  readonly requestSeconds: number | undefined
  readonly researchSeconds: number | undefined
}

export interface DshSettings {
  readonly policy: Policy
  readonly tavily: TavilyDefaults
  /** The order of `policy.use` varies with the query. */
  readonly isSplit: boolean
  readonly charactersPerResult: number | undefined
  /** The credential that holds Tavily's key, unless `backends.tavily.apiKey` is set. */
  readonly tavilyCredential: string | undefined
}

/** The backends that the row lets a query go to. The page can choose among them, and add none. */
export const permittedBy = (policy: Policy): Array<string> =>
  chosenBackends(builtInBackends, policy).map(({ id }) => id)

export const withSaved = (row: DshSettings, { order, enabled = {}, options = {} }: Saved): DshSettings => {
  const permitted = permittedBy(row.policy)
  // Switching a backend on names it, which would let queries go where the row does not.
  const switches = Object.entries(enabled)
    .filter(([id, isOn]) => isOn === false || (isOn && permitted.includes(id)))
    .map(([id, isOn]) => [id, { enabled: isOn }])
  const { tavilyCount, tavilyDepth, tavilyTimeoutSeconds, tavilyKeyless: allowKeyless } = options
  const policy = [
    Struct.pick(options, Struct.keys(optionSections.search)),
    { budget: { ...row.policy.budget, ...Struct.pick(options, Struct.keys(optionSections.caps)) } },
    { backends: Object.fromEntries(switches) },
    { backends: { tavily: allowKeyless === undefined ? {} : { allowKeyless } } },
  ].reduce(override, row.policy)
  return {
    ...row,
    policy: { ...policy, ...(order && { order }) },
    tavily: {
      ...row.tavily,
      count: tavilyCount ?? row.tavily.count,
      searchDepth: tavilyDepth ?? row.tavily.searchDepth,
      requestSeconds: tavilyTimeoutSeconds ?? row.tavily.requestSeconds,
    },
  }
}

/** Each option's value in these settings. */
export const optionsIn = ({
  policy,
  tavily,
}: DshSettings): { readonly [Name in keyof Options]: number | boolean | string | undefined } => ({
  ...Struct.pick(policy, Struct.keys(optionSections.search)),
  ...policy.budget,
  tavilyCount: tavily.count,
  tavilyDepth: tavily.searchDepth,
  tavilyTimeoutSeconds: tavily.requestSeconds ?? TAVILY_TIMEOUT_SECONDS.search,
  tavilyKeyless: policy.backends["tavily"]?.allowKeyless,
})
