import { decodeHTMLStrict } from "entities/decode"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Backend, Operation } from "../../domain/backend/backend.ts"
import { reader } from "../../domain/input/json.ts"
import { fitQuery, keepsToSites, siteOperators } from "../../domain/query/operators.ts"
import type { Hits } from "../../domain/backend/operations.ts"
import type { Query } from "../../domain/query/query.ts"
import { accountOf, overHttp } from "../../domain/backend/http.ts"
import { refusal, type Refusal, refusalOfStatus, refusalWithWait, type WireReply } from "../../domain/backend/wire.ts"
import { among, applied, dateRange, isTraditional, soleLanguage } from "../../domain/backend/filters.ts"
import { joinExcerpts, Rows, rowsReader, Text, Texts } from "../../domain/backend/rows.ts"

const MOST_WORDS = 50

// Brave refuses a language or a country outside these lists.
const LANGUAGES =
  "ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nb nl pa pl ro ru sk sl sr sv " +
  "ta te th tr uk vi"
const RESPELT_LANGUAGES: Readonly<Record<string, string>> = {
  zh: "zh-hans",
  ja: "jp",
  no: "nb",
  pt: "pt-br",
  "pt-PT": "pt-pt",
  "en-GB": "en-gb",
}
const COUNTRIES =
  "AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO NZ PH PL PT RU SA SE TR TW US ZA"

const languageOf = (query: Query): string | undefined =>
  isTraditional(query)
    ? "zh-hant"
    : (RESPELT_LANGUAGES[query.locale ?? ""] ??
      RESPELT_LANGUAGES[soleLanguage(query) ?? ""] ??
      among(LANGUAGES, soleLanguage(query)))

/** Within 400 characters and 50 words, of which the operators get half at most. */
const queryText = (query: Query): string => {
  let used = 0
  const operators = siteOperators(query).filter((operator) => {
    const words = operator.split(" ").length
    return used + words <= MOST_WORDS / 2 && (used += words)
  })
  return fitQuery(query.words.split(" ", MOST_WORDS - used).join(" "), operators, 400)
}

const plain = (html = ""): string => decodeHTMLStrict(html.replace(/<\/?strong>/g, ""))

const readBody = reader(
  Schema.Struct({
    type: Schema.Literal("search"),
    web: Schema.optionalKey(Schema.NullOr(Schema.Struct({ results: Rows }))),
  }),
)
const readRows = rowsReader(
  Schema.Struct({
    url: Schema.String,
    title: Text,
    description: Text,
    extra_snippets: Texts,
    page_age: Text,
    age: Text,
  }),
  (row) => ({
    url: row.url,
    title: plain(row.title),
    text: plain(joinExcerpts([...new Set([row.description, ...(row.extra_snippets ?? [])])])),
    publishedAt: row.page_age || row.age,
  }),
)
const readError = reader(Schema.Struct({ error: Schema.Struct({ code: Schema.String }) }))

const notInPlan = refusal("auth", {
  status: 400,
  detail: "the key's plan does not include this search",
  cure: "Subscribe to a plan with web search at https://api-dashboard.search.brave.com, or use a key of one.",
})

const refused = (reply: WireReply): Refusal => {
  const code = readError(reply.json)?.error.code
  if (code === "SUBSCRIPTION_TOKEN_INVALID") return refusalOfStatus(reply, "auth")
  if (code === "OPTION_NOT_IN_PLAN") return notInPlan
  if (code === "QUOTA_LIMITED") return refusalOfStatus(reply, "quota")
  // The header has two figures: for this second, and for the month.
  return refusalWithWait(reply, Number.parseInt(reply.headers["x-ratelimit-reset"] ?? "") || undefined)
}

const search = (hasExtraSnippets: boolean): Operation<Query, Hits>["run"] =>
  overHttp({
    request: (query, { now }) => ({
      path: "/res/v1/web/search",
      params: {
        q: queryText(query),
        count: Math.min(query.count, 20),
        text_decorations: false,
        extra_snippets: hasExtraSnippets || undefined,
        freshness: query.recency ? `p${query.recency[0]}` : dateRange(query, now)?.join("to"),
        search_lang: languageOf(query),
        country: among(COUNTRIES, query.country),
      },
    }),
    read: ({ json }) => {
      const body = readBody(json)
      // With no hits, `web` is missing.
      return readRows(body && (body.web?.results ?? []))
    },
    refused,
  })

/** Some plans have no extra snippets. They allow one request a second, so each is asked for them only once. */
const withoutExtraSnippets = new Set<string>()

/** The Brave Search API. */
export const brave: Backend = {
  id: "brave",
  label: "Brave",
  colour: "#f4572e",
  baseUrl: "https://api.search.brave.com",
  signupUrl: "https://api-dashboard.search.brave.com/app/keys",
  freeKey: "$5 of credit a month, card needed",
  key: {
    variable: "BRAVE_API_KEY",
    pattern: /BSA[\w-]{15}[\w-]+/,
    header: "x-subscription-token",
    endpointVariables: ["BRAVE_API_BASE"],
  },
  operations: {
    search: {
      price: () => ({ usd: 0.005 }),
      medianMs: () => 510,
      filters: (query) =>
        applied({
          include: keepsToSites(queryText(query), query),
          exclude: true,
          after: true,
          before: true,
          language: languageOf(query),
          country: among(COUNTRIES, query.country),
        }),
      run: (query, call) =>
        Effect.catch(search(!withoutExtraSnippets.has(accountOf(call)))(query, call), (error) => {
          if (error !== notInPlan) return Effect.fail(error)
          withoutExtraSnippets.add(accountOf(call))
          return search(false)(query, call)
        }),
    },
  },
}
