import * as Predicate from "effect/Predicate"
import { flatten } from "../../domain/text/clean.ts"
import { problemOf } from "../../domain/problem.ts"
import type { ProviderId, SearchProvider } from "./host.ts"
import { type Plugin, registerLast } from "./plugin.ts"
import { contentOf, sourceOf } from "../../ui/dsh/server/answers.ts"

/** The queries of one `web_search` call. The host starts them together, with one signal, and joins their answers. */
interface Batch {
  readonly searches: Array<Promise<unknown>>
  /** The lines that one of them has already given the model. */
  readonly said: Set<string>
}

const batches = new WeakMap<AbortSignal, Batch>()

const join = (search: Promise<unknown>, signal: AbortSignal | undefined): Batch => {
  const batch = (signal && batches.get(signal)) ?? { searches: [], said: new Set<string>() }
  batch.searches.push(search)
  if (signal) {
    batches.set(signal, batch)
    void Promise.allSettled([search]).then(() => batches.delete(signal))
  }
  return batch
}

const HOST_WEB: string = "@deepseek-ai/dsh-web"

/** The host records a code only from its own error class, which a linked folder cannot resolve. */
const hostError = (error: unknown): Promise<Error> => {
  const { _tag, message } = problemOf(error)
  const code = _tag === "MissingApiKey" ? "WEB_PROVIDER_CREDENTIAL_MISSING" : "WEB_PROVIDER_ERROR"
  return import(HOST_WEB).then(
    ({ WebError }: { WebError: new (message: string, code: string) => Error }) => new WebError(message, code),
    () => Object.assign(new Error(message), { code }),
  )
}

const searchAs = (plugin: Plugin, id: ProviderId): SearchProvider["search"] => {
  let hasToldOfTaken = false
  const takenNotes = (): Array<string> => {
    if (hasToldOfTaken || plugin.taken.size === 0) return []
    hasToldOfTaken = true
    return [`Another plugin has the names ${[...plugin.taken].join(", ")}. Remove it to get searchlayer's.`]
  }
  return async (request, signal) => {
    const caller = plugin.host.get("agents")?.currentInitiator()?.id
    const search = plugin.program().then((program) => program.search(id, request, caller, signal))
    const { searches, said } = join(search, signal)
    try {
      const { results, notes } = await search
      const content = contentOf([...takenNotes(), ...notes], results.length > 0, said)
      return { ...(content && { content }), sources: results.map(sourceOf), truncated: false }
    } catch (error) {
      // The host would drop the other queries' answers along with this one.
      const ends = await Promise.allSettled(searches)
      signal?.throwIfAborted()
      if (ends.every(({ status }) => status === "rejected")) throw await hostError(error)
      return { content: `This query failed: ${flatten(problemOf(error).message)}`, sources: [], truncated: false }
    }
  }
}

const turnsKeylessOff = (config: unknown): boolean =>
  Predicate.isObject(config) &&
  (config["allowKeyless"] === false ||
    (Predicate.isObject(config["backends"]) && turnsKeylessOff(config["backends"]["tavily"])))

export const mountProviders = (plugin: Plugin): void => {
  const { host } = plugin
  // A host's unhandled rejection stops it. The next call reports whatever went wrong here.
  const recheck = (): Promise<void> =>
    plugin
      .program()
      .then((program) => program.checkTavily())
      .catch(() => {})
  if (turnsKeylessOff(plugin.config)) host.inject(["credentials"], recheck)
  // The event was renamed in 0.1.1.
  for (const event of ["credentials/updated", "credentials/reference-updated"]) host.on(event, () => void recheck())

  host.inject(["web"], ({ web }) => {
    web.registerSearchProvider({
      id: "searchlayer",
      description: { en: "Several search backends, with failover", zh: "多个搜索后端，自动故障转移" },
      available: () => true,
      search: searchAs(plugin, "searchlayer"),
    })
    registerLast(plugin, "tavily", () =>
      web.registerSearchProvider({
        id: "tavily",
        description: { en: "Tavily alone, through searchlayer", zh: "仅使用 Tavily（通过 searchlayer）" },
        available: () => {
          void recheck()
          return plugin.tavilyIsAvailable
        },
        search: searchAs(plugin, "tavily"),
      }),
    )
  })
}
