import { type ReactElement, useEffect, useReducer, useState } from "react"
import { auditNote, rangeOf, type Shown, SHOWN } from "../view/calls.ts"
import type { LabelOf } from "../view/text.ts"
import { AUDIT_PAGE_LINES } from "./protocol.ts"
import { AuditRow } from "./audit-row.tsx"
import { useLoaded } from "./calls.ts"
import { Choice, Empty, ProblemNotice } from "./controls.tsx"
import { useText } from "./text.ts"

/** The host reads two months of lines for each filter, so it is not asked at every keystroke. */
const TYPING_PAUSE_MS = 200

export const Audit = ({ labelOf }: { labelOf: LabelOf }): ReactElement => {
  const t = useText()
  const [filter, setFilter] = useState({ text: "", shown: "all" as Shown, page: 0 })
  const [typed, setTyped] = useState("")
  useEffect(() => {
    const apply = (): void => setFilter((now) => (now.text === typed ? now : { ...now, text: typed, page: 0 }))
    const timer = setTimeout(apply, TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed])
  // Rows must not shift under a reader, so this tab refreshes only when asked.
  const [revision, refresh] = useReducer((count: number) => count + 1, 0)
  const { value, problem } = useLoaded("audit", filter, revision)
  const { text, shown, page } = filter
  const note = value && auditNote(t, value, text !== "" || shown !== "all")

  const turn = (label: "newer" | "older", to: number, total: number): ReactElement => {
    const exists = to >= 0 && to * AUDIT_PAGE_LINES < total
    return (
      <button
        type="button"
        className="sl-button sl-small"
        aria-disabled={!exists}
        onClick={() => exists && setFilter({ ...filter, page: to })}
      >
        {t(`audit.${label}`)}
      </button>
    )
  }

  return (
    <>
      <div className="sl-line">
        <input
          type="search"
          aria-label={t("audit.filter")}
          placeholder={t("audit.filter")}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <button type="button" className="sl-button" onClick={refresh}>
          {t("refresh")}
        </button>
      </div>
      <div className="sl-line" role="group" aria-label={t("audit.shown")}>
        <Choice
          values={SHOWN}
          chosen={shown}
          nameOf={(each) => t(`audit.${each}`)}
          onChoose={(each) => setFilter({ text, shown: each, page: 0 })}
        />
      </div>
      <ProblemNotice problem={problem} />
      {note && <Empty>{note}</Empty>}
      {value && value.total > 0 && (
        <>
          <ol className="sl-audit" aria-label={t("audit.title")}>
            {value.lines.map((line, index) => (
              <AuditRow key={index} line={line} labelOf={labelOf} />
            ))}
          </ol>
          <div className="sl-line sl-footer">
            <span className="sl-spacer sl-hint" role="status">
              {rangeOf(t, value, page * AUDIT_PAGE_LINES)}
            </span>
            {turn("newer", page - 1, value.total)}
            {turn("older", page + 1, value.total)}
          </div>
        </>
      )}
    </>
  )
}
