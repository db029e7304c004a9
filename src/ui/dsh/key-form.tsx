import { type FormEvent, type ReactElement, useState } from "react"
import { dollars } from "../view/figures.ts"
import { sentences, type Tone } from "../view/text.ts"
import type { BackendView } from "./protocol.ts"
import { useAction } from "./calls.ts"
import { Confirm, Notice, ProblemNotice } from "./controls.tsx"
import { useText } from "./text.ts"

const TONES = {
  good: "good",
  unchecked: "warn",
  removed: "good",
  unknown: "warn",
  malformed: "bad",
  refused: "bad",
  locked: "bad",
} satisfies Record<string, Tone>

interface Outcome {
  readonly kind: keyof typeof TONES
  readonly detail?: string | undefined
}

export const KeyForm = ({ backend, onChange }: { backend: BackendView; onChange: () => void }): ReactElement => {
  const t = useText()
  const [key, setKey] = useState("")
  const [outcome, setOutcome] = useState<Outcome>()
  const { run, busy, problem } = useAction()
  const { id, label: name, slot, checkUsd, signupUrl } = backend
  const values = { name, variable: slot.name ?? "", id, price: dollars(checkUsd) }

  const save = (unchecked: boolean): void => {
    setOutcome(undefined)
    run("saveKey", { backend: id, key, unchecked }, (answer) => {
      const kind = answer.verdict === "unknown" && unchecked ? "unchecked" : answer.verdict
      setOutcome({ kind, detail: "problem" in answer && kind !== "refused" ? answer.problem : undefined })
      if (kind === "good" || kind === "unchecked") setKey("")
      onChange()
    })
  }
  const submit = (event: FormEvent): void => {
    event.preventDefault()
    if (key.trim() !== "") save(false)
  }
  const remove = (): void =>
    run("removeKey", { backend: id }, () => {
      setOutcome({ kind: "removed" })
      onChange()
    })
  const hint = sentences(t, [
    t(checkUsd > 0 ? "key.checkCosts" : "key.checkIsFree", values),
    t(slot.name === "DEEPSEEK_API_KEY" ? "key.sharedWithModel" : "key.storedAs", values),
    slot.holder === "environment" && t("key.beatsEnvironment", values),
    t("key.notHeadless", values),
  ])

  return (
    <form className="sl-key" onSubmit={submit}>
      {slot.lock && <Notice tone="warn">{t(`lock.${slot.lock}`, values)}</Notice>}
      <fieldset className="sl-line" disabled={slot.lock !== undefined && slot.lock !== "model"}>
        <input
          type="password"
          autoComplete="new-password"
          autoFocus
          disabled={slot.lock !== undefined}
          aria-label={t("key.label", values)}
          aria-invalid={outcome?.kind === "refused" || outcome?.kind === "malformed"}
          placeholder={t(slot.holder ? "key.replace" : "key.paste", values)}
          value={key}
          onChange={({ target }) => {
            setKey(target.value)
            setOutcome(undefined)
          }}
        />
        <button className="sl-button sl-primary" aria-disabled={busy || key.trim() === ""}>
          {t(busy ? "key.checking" : "key.save")}
        </button>
        {slot.holder === "saved" && (
          <Confirm label={t("key.remove")} question={t("key.confirm", values)} onConfirm={remove} />
        )}
      </fieldset>
      {!slot.lock && (
        <p className="sl-hint">
          {hint}{" "}
          {signupUrl && (
            <a href={signupUrl} target="_blank" rel="noreferrer">
              {t("key.get")}
            </a>
          )}
        </p>
      )}
      <ProblemNotice problem={problem} />
      {outcome && (
        <Notice tone={TONES[outcome.kind]}>
          {t(`key.${outcome.kind}`, values)}
          {outcome.detail && <p lang="en">{outcome.detail}</p>}
          {outcome.kind === "unknown" && (
            <button type="button" className="sl-button sl-small" onClick={() => save(true)}>
              {t("key.saveAnyway")}
            </button>
          )}
        </Notice>
      )}
    </form>
  )
}
