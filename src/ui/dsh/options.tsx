import { type FormEvent, type ReactElement, useEffect, useState } from "react"
import type { OptionName, Overview } from "./protocol.ts"
import { useAction } from "./calls.ts"
import { ProblemNotice } from "./controls.tsx"
import type { Draft, Typed } from "./draft.ts"
import { OptionField } from "./option-field.tsx"
import { Reset } from "./reset.tsx"
import { useText } from "./text.ts"

interface Props {
  readonly options: Overview["options"]
  readonly draft: Draft
  readonly onChange: () => void
}

export const OptionsForm = ({ options, draft, onChange }: Props): ReactElement => {
  const t = useText()
  const { edits, setEdits, isHeld } = draft
  const { inherited, shapes } = options
  const [refused, setRefused] = useState<ReadonlyArray<string>>([])
  const [isSaved, setIsSaved] = useState(false)
  const { run, busy, problem } = useAction()
  // A save answers with what now holds, so that no field shows its old value until the next load.
  const [saved, setSaved] = useState(options.saved)
  useEffect(() => setSaved(options.saved), [options.saved])

  const savedText = (name: OptionName): Typed => {
    const value = saved[name] ?? ""
    return typeof value === "number" ? String(value) : value
  }
  const typedOf = (name: OptionName): Typed => edits[name] ?? savedText(name)
  // Tavily's own switch follows the general one until it is set.
  const keyless = typedOf("allowKeyless") === "" ? inherited.allowKeyless : typedOf("allowKeyless")
  const inheritedOf = (name: OptionName): Overview["options"]["inherited"][OptionName] =>
    name === "tavilyKeyless" ? (inherited[name] ?? keyless) : inherited[name]

  const edit = (name: OptionName, typed: Typed): void => {
    const { [name]: _, ...others } = edits
    setEdits(() => (typed === savedText(name) ? others : { ...others, [name]: typed }))
    setRefused(refused.filter((each) => each !== name))
    setIsSaved(false)
  }
  const discard = (): void => {
    setEdits(() => ({}))
    setRefused([])
    setIsSaved(false)
  }
  // Only the edits are sent, so that what another window has saved stands.
  const submit = (event: FormEvent): void => {
    event.preventDefault()
    run("saveOptions", { options: edits }, (answer) => {
      setRefused("refused" in answer ? answer.refused : [])
      if ("refused" in answer) return document.getElementById(`sl-option-${answer.refused[0]}`)?.focus()
      setSaved(answer.saved)
      setIsSaved(true)
      setEdits((now) =>
        Object.fromEntries(Object.entries(now).filter(([name, typed]) => edits[name as OptionName] !== typed)),
      )
      onChange()
    })
  }
  const isEdited = Object.keys(edits).length > 0
  const [tone, status] =
    refused.length > 0
      ? ["bad", t("notSaved")]
      : isEdited
        ? ["warn", t(isHeld ? "unsaved.held" : "unsaved")]
        : ["good", isSaved && t("saved")]

  return (
    <form className="sl-stack" onSubmit={submit}>
      {options.sections.map(({ id: section, names }) => (
        <div key={section} role="group" aria-label={t(`section.${section}`)}>
          <h3>
            {t(`section.${section}`)}
            <small>{t(`section.${section}.hint`)}</small>
          </h3>
          <div className="sl-card sl-rows">
            {names.map((name) => (
              <OptionField
                key={name}
                name={name}
                shape={shapes[name] ?? {}}
                typed={typedOf(name)}
                inherited={inheritedOf(name)}
                isRefused={refused.includes(name)}
                onChange={(typed) => edit(name, typed)}
              />
            ))}
          </div>
        </div>
      ))}
      <Reset
        onDone={() => {
          discard()
          onChange()
        }}
      />
      <ProblemNotice problem={problem} />
      <div className="sl-line sl-footer">
        <button className="sl-button sl-primary" aria-disabled={busy}>
          {t("save")}
        </button>
        {isEdited && (
          <button type="button" className="sl-button" onClick={discard}>
            {t("discard")}
          </button>
        )}
        <span role="status" className={`sl-trouble sl-${tone}`}>
          {status}
        </span>
      </div>
    </form>
  )
}
