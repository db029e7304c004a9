import { type FormEvent, type ReactElement, useState } from "react"
import { dollars } from "../view/figures.ts"
import type { LabelOf } from "../view/text.ts"
import type { Trial } from "./protocol.ts"
import { useAction } from "./calls.ts"
import { Empty, Messages, ProblemNotice } from "./controls.tsx"
import { useText } from "./text.ts"
import { Timeline } from "./timeline.tsx"

export const TrySearch = ({ labelOf, onSearched }: { labelOf: LabelOf; onSearched: () => void }): ReactElement => {
  const t = useText()
  const [query, setQuery] = useState("")
  const [trial, setTrial] = useState<Trial>()
  const { run, busy, problem } = useAction()
  const submit = (event: FormEvent): void => {
    event.preventDefault()
    if (query.trim() === "") return
    setTrial(undefined)
    run("trySearch", { query }, (answer) => {
      setTrial(answer)
      onSearched()
    })
  }

  return (
    <>
      <form className="sl-line" onSubmit={submit}>
        <input
          aria-label={t("try.query")}
          placeholder={t("try.placeholder")}
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
        <button className="sl-button sl-primary" aria-disabled={busy || query.trim() === ""}>
          {t("try.search")}
        </button>
      </form>
      <ProblemNotice problem={problem ?? trial?.problem} />
      {!trial && !problem && <Empty>{t(busy ? "try.searching" : "try.hint")}</Empty>}
      {trial && trial.attempts.length > 0 && (
        <div className="sl-card sl-stack">
          <div className="sl-line" role="status">
            <strong className="sl-spacer">{t("attempts")}</strong>
            <span className="sl-hint">
              {t("results", { count: trial.results.length })} · {trial.costUsd > 0 ? dollars(trial.costUsd) : t("free")}
            </span>
          </div>
          <Timeline attempts={trial.attempts} labelOf={labelOf} />
        </div>
      )}
      <Messages title={t("try.notes")} texts={trial?.notes ?? []} />
      {trial && !trial.problem && trial.results.length === 0 && <Empty>{t("try.none")}</Empty>}
      <ol className="sl-results">
        {trial?.results.map(({ url, title, text, publishedAt, backends }) => (
          <li key={url}>
            <a href={url} target="_blank" rel="noreferrer">
              {title ?? url}
            </a>
            <p className="sl-hint">
              {[new URL(url).host, publishedAt?.slice(0, 10), backends.map(labelOf).join(", ")]
                .filter(Boolean)
                .join(" · ")}
            </p>
            <p>{text}</p>
          </li>
        ))}
      </ol>
    </>
  )
}
