import type { BackendStatus, StatusReport } from "../../domain/usage/status.ts"
import { backendRow, groupsInUse, idleBackends } from "../view/backends.ts"
import { labelsOf, offerOf, type Scope, summaryOf } from "../view/summary.ts"
import { sentences, type Translate } from "../view/text.ts"
import { badge, type Html, html } from "./html.ts"

const row = (t: Translate, backend: BackendStatus, label: string): Html => {
  const { state, facts, troubles } = backendRow(t, backend)
  return html`<li class="row backend">
    <div><b>${label}</b>${badge(state)}</div>
    <div>
      <p class="muted">${facts.join(" · ")}</p>
      ${troubles.map(
        ({ tone, text, detail }) =>
          html`<p class="trouble ${tone}">${text} ${detail && html`<small lang="en">${detail}</small>`}</p>`,
      )}
    </div>
  </li>`
}

export const backendsSection = (t: Translate, report: StatusReport, scope: Scope): Html => {
  const labelOf = labelsOf(t, report.backends)
  const offers = report.offers.map((offer) => ({
    tone: "warn",
    text: sentences(t, [offerOf(t, offer, labelOf), t("offer.inConfig", { id: offer.backend })]),
  }))
  const summary = [...summaryOf(t, report, scope), ...offers].map(
    ({ tone, text }) => html`<p class="dot ${tone}">${text}</p>`,
  )
  const groups = groupsInUse(t, report.backends).map(
    ({ title, hint, members }) =>
      html`<div>
        <h3>${title} <small>${hint}</small></h3>
        <ol>
          ${members.map((backend) => row(t, backend, labelOf(backend.id)))}
        </ol>
      </div>`,
  )
  const idle = idleBackends(t, report.backends, scope)
  const count = idle.flatMap(({ members }) => members).length
  const folded = html`<details>
    <summary>${t("group.idle", { count })}</summary>
    ${idle.map(
      ({ title, members }) =>
        html`<p>${t("labelled", { label: title, text: members.map(({ id }) => labelOf(id)).join(", ") })}</p>`,
    )}
  </details>`
  return html`<section>
    <h2>${t("backends")}</h2>
    <div>${summary}</div>
    ${groups} ${count > 0 && folded}
    <details>
      <summary>${t("keys.title")}</summary>
      <p>${t("keys.inForm")}</p>
      <p>${t("keys.inTerminal")}</p>
      <p><code>openclaw config set plugins.entries.deepseek-search.config.tavilyApiKey KEY</code></p>
    </details>
  </section>`
}
