import { type FormEvent, type ReactElement, useEffect, useRef, useState } from "react"
import type { OptionName, Overview } from "./protocol.ts"
import { useAction } from "./calls.ts"
import { ProblemNotice } from "./controls.tsx"
import { OptionField, type Typed } from "./option-field.tsx"
import { Reset } from "./reset.tsx"
import { useText } from "./text.ts"

export const OptionsForm = ({
  options,
  onChange,
}: {
  options: Overview["options"]
  onChange: () => void
}): ReactElement => {
  const t = useText()
  const [edits, setEdits] = useState<Partial<Record<OptionName, Typed>>>({})
  const [refused, setRefused] = useState<ReadonlyArray<string>>()
  const { run, busy, problem } = useAction()
  const { saved, inherited, shapes } = options

  // Saved edits are dropped once they have come back in `saved`, so that no field shows its old value meanwhile.
  const written = useRef<typeof edits>({})
  useEffect(() => {
    const done = written.current
    written.current = {}
    setEdits((all) =>
      Object.fromEntries(Object.entries(all).filter(([name, typed]) => done[name as OptionName] !== typed)),
    )
  }, [saved])

  const typedOf = (name: OptionName): Typed => {
    const value = edits[name] ?? saved[name] ?? ""
    return typeof value === "number" ? String(value) : value
  }
  // Tavily's own switch follows the general one until it is set.
  const keyless = typedOf("allowKeyless") === "" ? inherited.allowKeyless : typedOf("allowKeyless")
  const inheritedOf = (name: OptionName): Overview["options"]["inherited"][OptionName] =>
    name === "tavilyKeyless" ? (inherited[name] ?? keyless) : inherited[name]

  const submit = (event: FormEvent): void => {
    event.preventDefault()
    run("saveOptions", { options: { ...saved, ...edits } }, (answer) => {
      if (answer.refused.length === 0) written.current = edits
      setRefused(answer.refused)
      document.getElementById(`sl-option-${answer.refused[0]}`)?.focus()
      onChange()
    })
  }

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
                isRefused={refused?.includes(name) ?? false}
                onChange={(typed) => {
                  setEdits({ ...edits, [name]: typed })
                  const still = refused?.filter((each) => each !== name)
                  setRefused(still?.length ? still : undefined)
                }}
              />
            ))}
          </div>
        </div>
      ))}
      <ProblemNotice problem={problem} />
      <div className="sl-line sl-footer">
        <button className="sl-button sl-primary" aria-disabled={busy}>
          {t("save")}
        </button>
        <span role="status" className={`sl-spacer sl-trouble sl-${refused?.length ? "bad" : "good"}`}>
          {refused && t(refused.length > 0 ? "notSaved" : "saved")}
        </span>
        <Reset
          onDone={() => {
            setEdits({})
            setRefused(undefined)
            onChange()
          }}
        />
      </div>
    </form>
  )
}
