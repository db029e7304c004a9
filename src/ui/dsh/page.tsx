import { type ReactElement, useEffect, useReducer, useState } from "react"
import { labelsOf } from "../view/summary.ts"
import { SAVED_FILE } from "./protocol.ts"
import { Audit } from "./audit.tsx"
import { Backends } from "./backends.tsx"
import { useLoaded } from "./calls.ts"
import { Empty, ProblemNotice } from "./controls.tsx"
import { hasDraft, useDraft } from "./draft.ts"
import { OptionsForm } from "./options.tsx"
import { Reset } from "./reset.tsx"
import { styles } from "./styles.ts"
import { Summary } from "./summary.tsx"
import { type Tab, TABS, Tabs } from "./tabs.tsx"
import { Text, type Translate } from "./text.ts"
import { TrySearch } from "./try-search.tsx"
import { Usage } from "./usage.tsx"

/** Cooldowns end, and the agent searches, while the page is open. */
const REFRESH_MS = 10_000

export const Page = ({ t }: { readonly t: Translate }): ReactElement => {
  const [tab, setTab] = useState<Tab>(hasDraft() ? "options" : "backends")
  const draft = useDraft(() => setTab("options"))
  const [revision, refresh] = useReducer((count: number) => count + 1, 0)
  const { value: overview, problem } = useLoaded("overview", undefined, revision)
  useEffect(() => {
    const timer = setInterval(() => document.hidden || refresh(), REFRESH_MS)
    return () => clearInterval(timer)
  }, [])

  const backends = overview?.backends ?? []
  const labelOf = labelsOf(t, backends)
  // Those that hold typed text stay mounted, so that a look at another tab loses none of it.
  const panels = {
    backends: overview && <Backends overview={overview} onChange={refresh} />,
    try: <TrySearch labelOf={labelOf} onSearched={refresh} />,
    options: overview && <OptionsForm options={overview.options} draft={draft} onChange={refresh} />,
    usage: tab === "usage" && overview && <Usage backends={backends} revision={revision} />,
    audit: tab === "audit" && <Audit labelOf={labelOf} />,
  }

  return (
    <Text.Provider value={t}>
      <section className="sl-page" aria-label={t("title")}>
        <style>{styles}</style>
        <header>
          <h2>
            {t("title")} <small>searchlayer</small>
          </h2>
          {overview && !problem && <Summary overview={overview} onChange={refresh} />}
        </header>
        <ProblemNotice problem={problem} />
        {problem?.message.includes(SAVED_FILE) && <Reset onDone={refresh} />}
        <Tabs
          current={tab}
          onSelect={(next) => {
            setTab(next)
            refresh()
          }}
        />
        {TABS.map((each) => (
          <div
            key={each}
            id={`sl-panel-${each}`}
            role="tabpanel"
            aria-labelledby={`sl-tab-${each}`}
            hidden={each !== tab}
          >
            {panels[each] ?? <Empty>{t(problem ? "fixFirst" : "loading")}</Empty>}
          </div>
        ))}
      </section>
    </Text.Provider>
  )
}
