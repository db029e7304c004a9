import { type ReactElement, useState } from "react"
import { groupsInUse } from "../view/backends.ts"
import { generalProblems, labelsOf } from "../view/summary.ts"
import type { BackendView, Overview } from "./protocol.ts"
import { BackendRow } from "./backend-row.tsx"
import { useAction } from "./calls.ts"
import { Messages, ProblemNotice } from "./controls.tsx"
import { useText } from "./text.ts"

export const Backends = ({ overview, onChange }: { overview: Overview; onChange: () => void }): ReactElement => {
  const t = useText()
  const { run, problem } = useAction()
  const [isUnfolded, setUnfolded] = useState(false)
  // The row that was changed last stays in sight, even if that took it out of use.
  const [touched, setTouched] = useState<string>()
  const { backends } = overview
  const idle = backends.filter(({ routes }) => routes.length === 0)

  const mover = (backend?: BackendView, before?: BackendView): (() => void) | undefined =>
    backend && before && (() => run("move", { backend: backend.id, before: before.id }, onChange))

  /** It can move among its `peers` only, since no order holds between groups. */
  const row = (backend: BackendView, peers: ReadonlyArray<BackendView> = []): ReactElement => {
    const { id, routes } = backend
    const index = peers.indexOf(backend)
    const moves = { up: mover(backend, peers[index - 1]), down: mover(peers[index + 1], backend) }
    const changed = (): void => {
      setTouched(id)
      onChange()
    }
    return (
      <BackendRow
        key={id}
        backend={backend}
        name={labelsOf(t, backends)(id)}
        isHidden={routes.length === 0 && !isUnfolded && id !== touched}
        moves={peers.length > 1 ? moves : undefined}
        onSwitch={(enabled) => run("setEnabled", { backend: id, enabled }, changed)}
        onChange={changed}
      />
    )
  }

  // One flat list, so that a row keeps its focus and its open form when it changes group.
  const rows = [
    ...groupsInUse(t, backends).flatMap(({ id, title, hint, members }) => [
      <h3 key={`group ${id}`}>
        {title}
        <small>{hint}</small>
      </h3>,
      ...members.map((backend) => row(backend, id === "read" ? [] : members)),
    ]),
    <button
      key="fold"
      type="button"
      className="sl-button sl-small sl-fold"
      aria-expanded={isUnfolded}
      onClick={() => setUnfolded(!isUnfolded)}
    >
      {t("group.idle", { count: idle.length })} <span aria-hidden="true">{isUnfolded ? "▴" : "▾"}</span>
    </button>,
    ...idle.map((backend) => row(backend)),
  ]

  return (
    <>
      <ProblemNotice problem={problem} />
      <Messages title={t("problems")} texts={generalProblems(overview)} />
      <div className="sl-backends">{rows}</div>
    </>
  )
}
