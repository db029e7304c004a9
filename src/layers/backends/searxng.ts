import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Backend } from "../../domain/backend/backend.ts"
import { reader } from "../../domain/input/json.ts"
import { FREE } from "../../domain/usage/ledger.ts"
import type { Hits } from "../../domain/backend/operations.ts"
import { fitQuery, keepsToSites, siteOperators } from "../../domain/query/operators.ts"
import type { Query } from "../../domain/query/query.ts"
import { setting, wholeBetween } from "../../domain/settings/settings.ts"
import { parseWebUrl } from "../../domain/text/url.ts"
import { MINUTE } from "../../domain/time.ts"
import { overHttp } from "../../domain/backend/http.ts"
import { refusal, type Refusal, refusalOfStatus, unreadable } from "../../domain/backend/wire.ts"
import { applied, recencyOf, soleLanguage } from "../../domain/backend/filters.ts"
import { maybe, Rows, rowsReader, Text } from "../../domain/backend/rows.ts"

const options = {
  categories: setting(Schema.String, "Categories to search, joined by commas."),
  safesearch: setting(wholeBetween(0, 2), "0 off, 1 moderate, 2 strict."),
}
type Options = Schema.Struct<typeof options>["Type"]

// Servers in front of it refuse a request line of 8 KB, and a Chinese character takes nine bytes there.
const QUERY_CHARACTERS = 800

/**
 * `!word`, `?word`, `:word` and `<3` would pick an engine, a language or a timeout, or redirect. The server splits at
 * spaces and knows no phrases, so such a word gets quotes of its own, or within a phrase loses its mark.
 */
const asPlainWords = (text: string): string =>
  text.replace(/"[^"]*"|(?<=^| )(?:[!?:][^ "]+|<\p{N}[^ "]*)/gu, (part) =>
    part.startsWith('"') ? part.replace(/(?<= )[!?:<]+(?=[^ ])/g, "") : `"${part}"`,
  )

// After the fitting, which may move or drop a quote.
const queryText = (query: Query): string => asPlainWords(fitQuery(query.words, siteOperators(query), QUERY_CHARACTERS))

const readBody = reader(
  Schema.Struct({ results: Rows, infoboxes: maybe(Rows), answers: maybe(Rows), unresponsive_engines: maybe(Rows) }),
)
const readBox = reader(
  Schema.Struct({ infobox: Text, answer: Text, content: Text, id: Text, url: Text, urls: maybe(Rows) }),
)
const readLink = reader(Schema.Struct({ url: Text }))

/** An infobox or an answer as a row, if it has a web address. By default Wikipedia's hit comes only as an infobox. */
const rowOfBox = (box: unknown): Array<object> => {
  const { infobox, answer, content, id, url, urls = [] } = readBox(box) ?? {}
  const address = [url, id, ...urls.map((link) => readLink(link)?.url)].find((each) => each && parseWebUrl(each))
  return address === undefined ? [] : [{ url: address, title: infobox, content: content ?? answer }]
}

const readRows = rowsReader(
  Schema.Struct({ url: Schema.String, title: Text, content: Text, publishedDate: Text }),
  (row) => ({
    url: row.url,
    title: row.title,
    text: row.content ?? "",
    publishedAt: row.publishedDate,
  }),
)

const enginesFailed = refusal("upstream", {
  reason: "no-hits",
  detail: "it found nothing, and some engines did not answer",
})

const LIMITER = "add this machine to pass_ip in limiter.toml, or turn server.limiter off"
const CURES: Readonly<Record<number, string>> = {
  401: "Check its login: write it as https://user:password@host in backends.searxng.baseUrl, or give a token as apiKey.",
  403: "Its operator must add json to search.formats in settings.yml.",
  429: `Its limiter allows a program only 4 searches an hour. Its operator must ${LIMITER}.`,
  302: `Check baseUrl. If it is right, the limiter sent us away, and its operator must ${LIMITER}.`,
}

const withCure = (refused: Refusal): Refusal => ({ ...refused, cure: CURES[refused.status ?? 0] ?? refused.cure })

const search = overHttp<Query, Hits, Options>({
  request: (query, { options, now }) => ({
    path: "/search",
    // Its limiter refuses every request without these.
    headers: { accept: "application/json, text/html;q=0.1", "accept-language": "*" },
    params: {
      q: queryText(query),
      format: "json",
      time_range: recencyOf(query, now),
      language: query.locale ?? soleLanguage(query),
      ...options,
    },
  }),
  read: ({ json }) => {
    const body = readBody(json)
    if (body === undefined) return unreadable
    const rows = [...body.results, ...[...(body.infoboxes ?? []), ...(body.answers ?? [])].flatMap(rowOfBox)]
    return rows.length === 0 && body.unresponsive_engines?.length ? enginesFailed : readRows(rows)
  },
  refused: (reply) => (reply.status === 403 ? refusalOfStatus(reply, "auth") : undefined),
})

/** A SearXNG or searx server of the user's own. A key, if given, is sent as a bearer token for a proxy in front of it. */
export const searxng: Backend<Options> = {
  id: "searxng",
  label: "SearXNG",
  colour: "#0ea5e9",
  selfHosted: true,
  signupUrl: "https://docs.searxng.org/admin/installation.html",
  keyless: { waitMs: MINUTE },
  options,
  operations: {
    search: {
      price: () => FREE,
      medianMs: () => 1_500,
      filters: (query) =>
        applied({
          include: keepsToSites(queryText(query), query),
          exclude: true,
          after: query.recency,
          language: soleLanguage(query),
        }),
      // An engine may take `site:` for syntax of its own, and fail. Sites are enforced on the results anyway.
      run: (query, call) =>
        Effect.catch(search(query, call), (error) =>
          error === enginesFailed && siteOperators(query).length > 0
            ? search({ ...query, include: [], exclude: [] }, call)
            : Effect.fail(error),
        ).pipe(Effect.mapError(withCure)),
    },
  },
}
