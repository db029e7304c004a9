import { hash } from "node:crypto"
import type { IncomingMessage } from "node:http"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { wholeBetween } from "../../domain/settings/settings.ts"
import { version } from "../../domain/version.ts"
import { Status } from "../../services/Status.ts"
import { parameters } from "../../domain/input/parameters.ts"
import { filterFor, SHOWN } from "../view/calls.ts"
import { generalProblems, labelsOf, type Scope } from "../view/summary.ts"
import { type Translate, translator } from "../view/text.ts"
import { backendsSection } from "./backends.ts"
import { AUDIT_ROWS, callsSection, linkTo, type View } from "./calls.ts"
import { Html, html } from "./html.ts"
import { script, style } from "./theme.ts"
import { usageSection } from "./usage.ts"

/** What the tab and the commands are told of OpenClaw. While `provider` is `deepseek-search`, `Status` describes that. */
export interface HostFacts {
  /** The provider that answers `web_search`, if any does. */
  readonly provider: string | undefined
  /** Otherwise OpenClaw picked it. */
  readonly isPinned: boolean
  /** Each with its cure. */
  readonly problems: ReadonlyArray<string>
  /** The language chosen in the Control UI. Without one the browser's holds. */
  readonly locale?: string | undefined
}

export const scopeOf = ({ provider }: HostFacts): Scope =>
  provider === "searchlayer" ? "all" : provider === "deepseek-search" ? "deepseek-only" : "none"

export interface Reply {
  readonly status: number
  readonly headers: Readonly<Record<string, string>>
  readonly body: string
}

const only = (source: string): string => `'sha256-${hash("sha256", source, "base64")}'`

const headers = {
  "content-type": "text/html; charset=utf-8",
  "cache-control": "no-store",
  "content-security-policy": `default-src 'none'; style-src ${only(style)}; script-src ${only(script)}; base-uri 'none'; form-action 'none'`,
}

const theme = new Html(`<style>${style}</style><script>${script}</script>`)

const viewParameters = parameters(
  Schema.Struct({
    shown: Schema.optionalKey(Schema.Literals(SHOWN)),
    page: Schema.optionalKey(wholeBetween(1, 1_000_000)),
    lang: Schema.optionalKey(Schema.Literals(["en", "zh"])),
  }),
)

const viewOf = ({ url = "", headers: given }: IncomingMessage, { locale }: HostFacts): Effect.Effect<View> => {
  const lang = /^zh/i.test(locale ?? given["accept-language"] ?? "") ? "zh" : "en"
  const usual: View = { shown: "all", page: 1, lang }
  return Effect.match(viewParameters.decode(Object.fromEntries(new URLSearchParams(url.split("?")[1]))), {
    onSuccess: ({ args }) => ({ ...usual, ...args }),
    onFailure: () => usual,
  })
}

const headerOf = (t: Translate, view: View, { provider = "–", isPinned }: HostFacts): Html => {
  const text = isPinned ? provider : t("withAside", { text: provider, aside: t("provider.unpinned") })
  const [lang, language] = view.lang === "zh" ? (["en", "English"] as const) : (["zh", "中文"] as const)
  return html`<header>
    <h1>searchlayer <small>${version}</small></h1>
    <nav>
      <span class="muted">${t("labelled", { label: t("provider"), text })}</span>
      <a href="${linkTo({ ...view, lang })}" lang="${lang}">${language}</a>
      <a href="${linkTo(view)}">${t("refresh")}</a>
    </nav>
  </header>`
}

const problemsSection = (t: Translate, problems: ReadonlyArray<string>): Html | false =>
  problems.length > 0 &&
  html`<section class="problems">
    <h2>${t("problems")}</h2>
    <ul lang="en">
      ${[...new Set(problems)].map((each) => html`<li>${each}</li>`)}
    </ul>
  </section>`

const pageOf = Effect.fnUntraced(function* (view: View, host: HostFacts): Effect.fn.Return<Html, never, Status> {
  const status = yield* Status
  const t = translator(view.lang)
  // Wrong settings leave the audit to show, and a broken audit the rest.
  const state = yield* Effect.result(Effect.all({ report: status.report, usage: status.usage() }))
  const audit = yield* Effect.result(
    status.audit({ ...filterFor(view.shown), offset: (view.page - 1) * AUDIT_ROWS, limit: AUDIT_ROWS }),
  )
  const problems = [
    ...host.problems,
    ...(Result.isSuccess(state)
      ? [...generalProblems(state.success.report), ...state.success.usage.problems]
      : [state.failure.message]),
    ...(Result.isFailure(audit) ? [audit.failure.message] : []),
  ]
  const known = Result.getOrUndefined(state)
  const backends = known?.report.backends ?? []
  return html`<!doctype html>
    <html lang="${t("locale")}">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>searchlayer</title>
        ${theme}
      </head>
      <body>
        <main>
          ${headerOf(t, view, host)} ${problemsSection(t, problems)}
          ${known && [backendsSection(t, known.report, scopeOf(host)), usageSection(t, known.usage, backends)]}
          ${Result.isSuccess(audit) && callsSection(t, audit.success, view, labelsOf(t, backends))}
          ${known && html`<p class="muted">${t("labelled", { label: t("store"), text: known.report.store })}</p>`}
        </main>
      </body>
    </html>`
})

/** The read-only tab. The gateway has authenticated the request before it gets here. */
export const replyTo = (request: IncomingMessage, host: HostFacts): Effect.Effect<Reply, never, Status> =>
  request.method === "GET" || request.method === "HEAD"
    ? viewOf(request, host).pipe(
        Effect.flatMap((view) => pageOf(view, host)),
        Effect.map(({ markup }) => ({ status: 200, headers, body: markup })),
      )
    : Effect.succeed({ status: 405, headers: { allow: "GET, HEAD" }, body: "" })
