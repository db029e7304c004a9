import { type ReactElement, useState } from "react"
import { useAction } from "./calls.ts"
import { ProblemNotice } from "./controls.tsx"
import { useText } from "./text.ts"

/** It takes two presses, since it also forgets spending caps. */
export const Reset = ({ onDone }: { onDone: () => void }): ReactElement => {
  const t = useText()
  const [isAsking, setAsking] = useState(false)
  const { run, problem } = useAction()
  const press = (): void => {
    if (isAsking) run("reset", undefined, onDone)
    setAsking(!isAsking)
  }
  return (
    <div>
      <button
        type="button"
        className={`sl-button ${isAsking ? "sl-danger" : ""}`}
        onClick={press}
        onBlur={() => setAsking(false)}
      >
        {t(isAsking ? "reset.confirm" : "reset")}
      </button>
      <ProblemNotice problem={problem} />
    </div>
  )
}
