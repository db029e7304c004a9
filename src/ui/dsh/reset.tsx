import type { ReactElement } from "react"
import { useAction } from "./calls.ts"
import { Confirm, ProblemNotice } from "./controls.tsx"
import { useText } from "./text.ts"

export const Reset = ({ onDone }: { onDone: () => void }): ReactElement => {
  const t = useText()
  const { run, problem } = useAction()
  return (
    <div className="sl-line">
      <Confirm label={t("reset")} question={t("reset.confirm")} onConfirm={() => run("reset", undefined, onDone)} />
      <ProblemNotice problem={problem} />
    </div>
  )
}
