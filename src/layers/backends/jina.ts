import * as Schema from "effect/Schema"
import type { Answer, Backend } from "../../domain/backend/backend.ts"
import { reader } from "../../domain/input/json.ts"
import type { Hit } from "../../domain/results/results.ts"
import { MINUTE, SECOND } from "../../domain/time.ts"
import { overHttp } from "../../domain/backend/http.ts"
import {
  type Refusal,
  refusalOfStatus,
  refusalWithWait,
  unreadable,
  type WireReply,
  type WireRequest,
} from "../../domain/backend/wire.ts"
import { Figure, page, pageFailed, Text } from "../../domain/backend/rows.ts"

const Page = Schema.Struct({ title: Text, content: Schema.String, publishedTime: Text, warning: Text })
const readJson = reader(Schema.Struct({ data: Page }))
const readError = reader(Schema.Struct({ name: Text, retryAfter: Figure }))

const readText = (text: string): typeof Page.Type | undefined => {
  // Only the first marker counts: the page behind it may repeat any of these lines.
  const marker = /(?:^|\n)Markdown Content:\n?/.exec(text)
  if (marker === null || !text.startsWith("Title:")) return undefined
  const lines = text.slice(0, marker.index).split("\n")
  const field = (name: string): string =>
    lines.flatMap((line) => (line.startsWith(name) ? line.slice(name.length) : [])).join(" ")
  const content = text.slice(marker.index + marker[0].length)
  return { title: field("Title:"), publishedTime: field("Published Time:"), warning: field("Warning:"), content }
}

const read = ({ text, json }: WireReply, url: string): Answer<Hit> | Refusal => {
  const body = readJson(json)?.data ?? readText(text)
  if (body === undefined) return unreadable
  // A dead or blocked page is still a 200.
  if (/returned error|captcha/i.test(body.warning ?? "")) return pageFailed
  return page({ url, title: body.title, publishedAt: body.publishedTime, text: body.content })
}

const refused = (reply: WireReply): Refusal => {
  const { name, retryAfter } = readError(reply.json) ?? {}
  // Any other 403 is about us, not about the page.
  const isThePage = reply.status === 422 || reply.status === 451 || name === "SecurityCompromiseError"
  return isThePage ? refusalOfStatus(reply, "page-failed") : refusalWithWait(reply, retryAfter)
}

/** A GET would lose the fragment by which a single-page app picks its page. */
const requestFor = (url: string): WireRequest =>
  /#[/!]./.test(url) ? { path: "/", body: new URLSearchParams({ url }) } : { path: `/${url.replace(/#.*/, "")}` }

/** Jina Reader, for reading only. It is asked without a key only when the settings name it. */
export const jina: Backend = {
  id: "jina",
  label: "Jina",
  colour: "#15803d",
  baseUrl: "https://r.jina.ai",
  signupUrl: "https://jina.ai/reader",
  freeKey: "10 million tokens, once",
  key: { variable: "JINA_API_KEY", pattern: /(?<![A-Za-z])jina_(?=[\w-]{0,24}(?:[A-Za-z\d]{16}|\d{6}))[\w-]+/ },
  keyless: { allowance: "20 pages a minute", pace: { calls: 20, perMs: MINUTE }, waitMs: 3 * SECOND },
  operations: {
    read: {
      keyless: true,
      // Jina charges by tokens. This is an estimate for a page of 5,000; `usdPerThousand` replaces it.
      price: () => ({ usd: 0.00025 }),
      medianMs: () => 4_600,
      run: overHttp({
        request: ({ url }) => ({ ...requestFor(url), headers: { accept: "text/plain" } }),
        read: (reply, { url }) => read(reply, url),
        refused,
      }),
    },
  },
}
