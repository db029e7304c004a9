import type { ReactElement } from "react"
import type { BackendView, Overview } from "./protocol.ts"
import { BackendRow } from "./backend-row.tsx"
import { useAction } from "./calls.ts"
import { Notice, ProblemNotice } from "./controls.tsx"
import { useText } from "./text.ts"

const GROUPS = ["own", "fallback", "reader", "idle"] as const
type Group = (typeof GROUPS)[number]

const groupOf = ({ routes: [first], operation }: BackendView): Group =>
  first === undefined ? "idle" : operation === "read" ? "reader" : first.fallback ? "fallback" : "own"

export const Backends = ({ overview, onChange }: { overview: Overview; onChange: () => void }): ReactElement => {
  const t = useText()
  const { run, problem } = useAction()
  const { backends, problems, varies } = overview
  const asked = backends.filter((backend) => ["own", "fallback"].includes(groupOf(backend)))

  // A backend moves only within its group, so a keyless vendor never gets ahead of the user's own.
  const mover = (ids: ReadonlyArray<string>, from: number, to: number): (() => void) | undefined => {
    const [moved, displaced] = [ids[from], ids[to]]
    if (moved === undefined || displaced === undefined) return undefined
    const order = [...ids.with(from, displaced).with(to, moved), ...overview.order]
    return () => run("saveOrder", { order }, onChange)
  }

  // One flat list, so that a row keeps its focus and its open form when it changes group.
  const rows = GROUPS.flatMap((group) => {
    const members = backends.filter((backend) => groupOf(backend) === group)
    const ids = members.map(({ id }) => id)
    const isOrdered = group === "own" || group === "fallback"
    if (members.length === 0) return []
    const name = group === "fallback" && members.length === asked.length ? "keyless" : group
    return [
      <h3 key={`group ${group}`}>
        {t(`group.${name}`)}
        <small>
          {t(`group.${name}.hint`)}
          {isOrdered && varies[group] && members.length > 1 && t("group.varies")}
        </small>
      </h3>,
      ...members.map((backend, index) => (
        <BackendRow
          key={backend.id}
          backend={backend}
          place={isOrdered ? asked.indexOf(backend) + 1 : undefined}
          moves={
            isOrdered && ids.length > 1
              ? { up: mover(ids, index, index - 1), down: mover(ids, index, index + 1) }
              : undefined
          }
          onSwitch={(enabled) => run("setEnabled", { backend: backend.id, enabled }, onChange)}
          onChange={onChange}
        />
      )),
    ]
  })

  return (
    <>
      <ProblemNotice problem={problem} />
      {problems.length > 0 && (
        <Notice tone="warn">
          <strong>{t("problems")}</strong>
          {problems.map((text) => (
            <p key={text} lang="en">
              {text}
            </p>
          ))}
        </Notice>
      )}
      <div className="sl-backends">{rows}</div>
    </>
  )
}
