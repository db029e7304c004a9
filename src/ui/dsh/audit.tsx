import { type ReactElement, useEffect, useReducer, useState } from "react"
import { AUDIT_PAGE_LINES } from "./protocol.ts"
import { AuditRow } from "./audit-row.tsx"
import { useLoaded } from "./calls.ts"
import { Empty, ProblemNotice } from "./controls.tsx"
import { figure, useText } from "./text.ts"

const COLUMNS = ["time", "call", "result", "took", "cost"] as const

/** The host reads two months of lines for each filter, so it is not asked at every keystroke. */
const TYPING_PAUSE_MS = 200

export const Audit = ({ labelOf }: { labelOf: (id: string) => string }): ReactElement => {
  const t = useText()
  const [filter, setFilter] = useState({ text: "", failed: false, page: 0 })
  const [typed, setTyped] = useState("")
  useEffect(() => {
    const apply = (): void => setFilter((now) => (now.text === typed ? now : { ...now, text: typed, page: 0 }))
    const timer = setTimeout(apply, TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed])
  // Rows must not shift under a reader, so this tab refreshes only when asked.
  const [revision, refresh] = useReducer((count: number) => count + 1, 0)
  const { value, problem } = useLoaded("audit", filter, revision)
  const { text, failed, page } = filter
  const first = page * AUDIT_PAGE_LINES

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
        <button
          type="button"
          className="sl-button"
          aria-pressed={failed}
          onClick={() => setFilter({ text, failed: !failed, page: 0 })}
        >
          {t("audit.failed")}
        </button>
        <button type="button" className="sl-button" onClick={refresh}>
          {t("refresh")}
        </button>
      </div>
      <ProblemNotice problem={problem} />
      {value?.total === 0 && <Empty>{t(text || failed ? "audit.noMatch" : "audit.none")}</Empty>}
      {value && value.total > 0 && (
        <>
          <table className="sl-audit" aria-label={t("tab.audit")}>
            <thead>
              <tr>
                {COLUMNS.map((column) => (
                  <th key={column} className={`sl-column-${column}`}>
                    {t(`column.${column}`)}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {value.lines.map((line, index) => (
                <AuditRow key={index} line={line} labelOf={labelOf} />
              ))}
            </tbody>
          </table>
          <div className="sl-line sl-footer">
            <span className="sl-spacer sl-hint" role="status">
              {t("audit.range", {
                first: figure(first + 1),
                last: figure(first + value.lines.length),
                total: figure(value.total),
              })}
            </span>
            {turn("newer", page - 1, value.total)}
            {turn("older", page + 1, value.total)}
          </div>
        </>
      )}
    </>
  )
}
