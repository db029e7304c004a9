import * as Arr from "effect/Array"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import type { Access, Answer, Backend, Cost } from "../../../domain/backend/backend.ts"
import { applied, fitTo, inBeijing, ONE_SPAN, recencyOf } from "../../../domain/backend/filters.ts"
import type { Hits } from "../../../domain/backend/operations.ts"
import { maybe, page, rowsReader, Text } from "../../../domain/backend/rows.ts"
import { overHttp } from "../../../domain/backend/http.ts"
import { type Refusal, unreadable } from "../../../domain/backend/wire.ts"
import { reader } from "../../../domain/input/json.ts"
import type { Query } from "../../../domain/query/query.ts"
import type { Hit } from "../../../domain/results/results.ts"
import { setting } from "../../../domain/settings/settings.ts"
import { FREE } from "../../../domain/usage/ledger.ts"
import { askCodingPlan } from "./coding-plan.ts"
import { refused } from "./errors.ts"

const options = {
  site: setting(
    Schema.Literals(["bigmodel", "zai"]),
    "The key's site: bigmodel (the default, with ZHIPU_API_KEY) or zai (with ZAI_API_KEY).",
  ),
  codingPlan: setting(Schema.Boolean, "The key is a Coding Plan's: draw on the plan, not on the account's balance."),
}
type Options = Schema.Struct<typeof options>["Type"]

const key = { pattern: /[\da-f]{32}\.[A-Za-z\d]{16}/, onlyWhenNamed: true }

// A key of one site is useless on the other, and must not be shown to it.
const SITES = {
  bigmodel: {
    baseUrl: "https://open.bigmodel.cn",
    signupUrl: "https://bigmodel.cn",
    key: {
      ...key,
      variable: "ZHIPU_API_KEY",
      otherVariables: ["ZHIPUAI_API_KEY"],
      endpointVariables: ["ZHIPUAI_BASE_URL"],
      hint: 'For a key of z.ai, set backends.zhipu.site to "zai".',
    },
  },
  zai: {
    baseUrl: "https://api.z.ai",
    signupUrl: "https://z.ai",
    key: { ...key, variable: "ZAI_API_KEY", endpointVariables: ["ZAI_BASE_URL"] },
  },
}

const CAPACITY = { included: 1, excluded: 0, results: 50, characters: 70 }

/** ¥10 a thousand searches on bigmodel.cn. A read has no published price, and is taken to cost the same. */
const price = (_: unknown, { options: { site, codingPlan } }: Access<Options>): Cost =>
  codingPlan ? FREE : { usd: site === "zai" ? 0.01 : 0.0014 }

const searchArguments = (query: Query, now: number): object => {
  const { text, include } = fitTo(query, CAPACITY)
  const recency = recencyOf(query, now)
  return { search_query: text, search_domain_filter: include?.[0], search_recency_filter: recency && ONE_SPAN[recency] }
}

const readBody = reader(
  Schema.Struct({ id: Text, request_id: Text, search_result: Schema.optionalKey(Schema.Unknown) }),
)
const readRows = rowsReader(
  Schema.Struct({ link: Schema.String, title: Text, content: Text, publish_date: Text }),
  (row) => ({ url: row.link, title: row.title, text: row.content ?? "", publishedAt: inBeijing(row.publish_date) }),
)

const searchApi = overHttp<Query, Hits, Options>({
  request: (query, { options: { site }, now }) => ({
    path: "/api/paas/v4/web_search",
    body: {
      ...searchArguments(query, now),
      count: fitTo(query, CAPACITY).count,
      // With `search_intent` it may decline to search.
      ...(site === "zai" ? { search_engine: "search-prime" } : { search_engine: "search_std", search_intent: false }),
    },
  }),
  read: (reply) => {
    const { id, request_id, search_result: rows } = readBody(reply.json) ?? {}
    // The result may be a single object, or missing when there are no hits.
    return refused(reply) ?? ((rows ?? id ?? request_id) ? readRows(Arr.ensure(rows ?? [])) : unreadable)
  },
  refused,
})

const Page = Schema.Struct({ title: Text, content: Text, publishedTime: Text })
const readPage = reader(Schema.Struct({ ...Page.fields, reader_result: maybe(Page) }))

const pageOf = (url: string, body: typeof Page.Type | undefined): Answer<Hit> | Refusal =>
  body ? page({ url, title: body.title, text: body.content ?? "", publishedAt: body.publishedTime }) : unreadable

const readApi = overHttp<{ readonly url: string }, Hit, Options>({
  request: ({ url }) => ({
    path: "/api/paas/v4/reader",
    body: { url, return_format: "markdown", retain_images: false },
  }),
  read: (reply, { url }) => refused(reply) ?? pageOf(url, readPage(reply.json)?.reader_result),
  refused,
})

/** The reader tool's reply is not documented, so each likely form is taken. */
const pageInTool = (url: string, value: unknown): Answer<Hit> | Refusal => {
  if (Predicate.isString(value)) return page({ url, text: value })
  const body = readPage(value)
  return pageOf(url, body?.reader_result ?? body)
}

/** Zhipu's search and reader. Its key is mostly a chat key too, so it is used only when the settings name it. */
export const zhipu: Backend<Options> = {
  id: "zhipu",
  label: "Zhipu",
  colour: "#818cf8",
  ...SITES.bigmodel,
  options,
  settingsOnly: ["site", "codingPlan"],
  variant: ({ site = "bigmodel" }) => SITES[site],
  operations: {
    search: {
      price,
      medianMs: (_, { options: { codingPlan } }) => (codingPlan ? 2_500 : 1_500),
      filters: (query) => applied({ include: fitTo(query, CAPACITY).include, exclude: true, after: query.recency }),
      run: (query, call) =>
        call.options.codingPlan
          ? askCodingPlan(
              {
                server: "web_search_prime",
                names: ["web_search_prime", "webSearchPrime"],
                args: searchArguments(query, call.now),
                read: (rows) => readRows(Array.isArray(rows) ? rows : undefined),
              },
              call,
            )
          : searchApi(query, call),
    },
    read: {
      price,
      medianMs: () => 3_000,
      run: ({ url }, call) =>
        call.options.codingPlan
          ? askCodingPlan(
              { server: "web_reader", names: ["webReader"], args: { url }, read: (value) => pageInTool(url, value) },
              call,
            )
          : readApi({ url }, call),
    },
  },
}
