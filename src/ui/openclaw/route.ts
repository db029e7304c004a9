import { hash } from "node:crypto"
import type { IncomingMessage } from "node:http"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { wholeBetween } from "../../domain/settings/settings.ts"
import { version } from "../../domain/version.ts"
import { Status } from "../../services/Status.ts"
import { parameters } from "../../domain/input/parameters.ts"
import { Html, html } from "./html.ts"
import {
  AUDIT_ROWS,
  auditSection,
  backendsSection,
  linkTo,
  problemsSection,
  usageSection,
  type View,
} from "./sections.ts"
import { script, style } from "./theme.ts"

/** What the tab and the commands are told of OpenClaw. While `provider` is `deepseek-search`, `Status` describes that. */
export interface HostFacts {
  /** The provider that answers `web_search`, if any does. */
  readonly provider: string | undefined
  /** Otherwise OpenClaw picked it. */
  readonly isPinned: boolean
  /** Each with its cure. */
  readonly problems: ReadonlyArray<string>
}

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
  Schema.Struct({ failed: Schema.optionalKey(Schema.Boolean), page: Schema.optionalKey(wholeBetween(1, 1_000_000)) }),
)

const viewOf = (url = ""): Effect.Effect<View> =>
  Effect.match(viewParameters.decode(Object.fromEntries(new URLSearchParams(url.split("?")[1]))), {
    onSuccess: ({ args: { failed = false, page = 1 } }) => ({ failed, page }),
    onFailure: () => ({ failed: false, page: 1 }),
  })

const pageOf = Effect.fnUntraced(function* (view: View, host: HostFacts): Effect.fn.Return<Html, never, Status> {
  const status = yield* Status
  const now = yield* Clock.currentTimeMillis
  // Wrong settings leave the audit to show, and a broken audit the rest.
  const state = yield* Effect.result(Effect.all({ report: status.report, usage: status.usage() }))
  const audit = yield* Effect.result(
    status.audit({ failed: view.failed, offset: (view.page - 1) * AUDIT_ROWS, limit: AUDIT_ROWS }),
  )
  const problems = [
    ...host.problems,
    ...(Result.isSuccess(state)
      ? [...state.success.report.problems, ...state.success.usage.problems]
      : [state.failure.message]),
    ...(Result.isFailure(audit) ? [audit.failure.message] : []),
  ]
  const known = Result.getOrUndefined(state)
  const facts = [`Version ${version}`, `provider: ${host.provider ?? "none"}${host.isPinned ? "" : " (not pinned)"}`]
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>searchlayer</title>
        ${theme}
      </head>
      <body>
        <main>
          <header>
            <h1>searchlayer</h1>
            <p class="muted">${facts.join(" · ")} · <a href="${linkTo(view)}">Refresh</a></p>
          </header>
          ${problemsSection([...new Set(problems)])}
          ${known && [backendsSection(known.report, now), usageSection(known.usage)]}
          ${Result.isSuccess(audit) && auditSection(audit.success, view)}
          ${known && html`<p class="muted">Store: ${known.report.store}</p>`}
        </main>
      </body>
    </html>`
})

/** The read-only tab. The gateway has authenticated the request before it gets here. */
export const replyTo = ({ method, url }: IncomingMessage, host: HostFacts): Effect.Effect<Reply, never, Status> =>
  method === "GET" || method === "HEAD"
    ? viewOf(url).pipe(
        Effect.flatMap((view) => pageOf(view, host)),
        Effect.map(({ markup }) => ({ status: 200, headers, body: markup })),
      )
    : Effect.succeed({ status: 405, headers: { allow: "GET, HEAD" }, body: "" })
