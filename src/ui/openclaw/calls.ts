import type { AuditLine } from "../../domain/usage/audit.ts"
import type { AuditReport } from "../../domain/usage/status.ts"
import {
  attemptLine,
  attemptOutcome,
  auditNote,
  factsOf,
  outcomeOf,
  rangeOf,
  type Shown,
  SHOWN,
} from "../view/calls.ts"
import type { LabelOf, Language, Translate } from "../view/text.ts"
import { badge, type Html, html } from "./html.ts"

export const AUDIT_ROWS = 20

/** What the tab shows. Its frame may not fetch or post, so links change this. */
export interface View {
  readonly shown: Shown
  readonly page: number
  readonly lang: Language
}

export const linkTo = ({ shown, page, lang }: View): string => `?shown=${shown}&page=${page}&lang=${lang}`

const row = (t: Translate, line: AuditLine, labelOf: LabelOf): Html => {
  const attempts = line.attempts.map(
    (attempt) =>
      html`<li class="dot ${attemptOutcome(t, attempt).tone}">
        ${attemptLine(t, attempt, labelOf(attempt.backend))}
      </li>`,
  )
  const time = `${line.at.slice(5, 19).replace("T", " ")} UTC`
  return html`<li class="row call">
    <div><b title="${line.target}">${line.target || "–"}</b>${badge(outcomeOf(t, line))}</div>
    <p class="muted">${[time, ...factsOf(t, line, labelOf)].join(" · ")}</p>
    <ol aria-label="${t("attempts")}">
      ${attempts}
    </ol>
  </li>`
}

export const callsSection = (t: Translate, audit: AuditReport, view: View, labelOf: LabelOf): Html => {
  const link = (text: string, to: Partial<View>, isCurrent = false): Html =>
    html`<a href="${linkTo({ ...view, ...to })}#calls" ${isCurrent && html`aria-current="true"`}>${text}</a>`
  const offset = (view.page - 1) * AUDIT_ROWS
  const note = auditNote(t, audit, view.shown !== "all")
  const list = html`<ol>
      ${audit.lines.map((line) => row(t, line, labelOf))}
    </ol>
    <div class="bar">
      <span class="muted">${rangeOf(t, audit, offset)}</span>
      <nav>
        ${view.page > 1 && link(t("audit.newer"), { page: view.page - 1 })}
        ${offset + AUDIT_ROWS < audit.total && link(t("audit.older"), { page: view.page + 1 })}
      </nav>
    </div>`
  return html`<section id="calls">
    <div class="bar">
      <h2>${t("audit.title")}</h2>
      <nav aria-label="${t("audit.shown")}">
        ${SHOWN.map((shown) => link(t(`audit.${shown}`), { shown, page: 1 }, shown === view.shown))}
      </nav>
    </div>
    ${note && html`<p class="muted">${note}</p>`} ${audit.lines.length > 0 && list}
  </section>`
}
