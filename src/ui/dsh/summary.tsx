import type { ReactElement } from "react"
import { labelsOf, nextRead, nextSearch, offerOf } from "../view/summary.ts"
import { sentences, type Toned } from "../view/text.ts"
import type { Overview } from "./protocol.ts"
import { useAction } from "./calls.ts"
import { Notice, ProblemNotice } from "./controls.tsx"
import { useText } from "./text.ts"

const Sentence = ({ tone, text }: Toned): ReactElement => (
  <p className={`sl-dot sl-${tone}`} role="status">
    {text}
  </p>
)

/** Who will answer, and whatever stands between the agent and us. */
export const Summary = ({ overview, onChange }: { overview: Overview; onChange: () => void }): ReactElement => {
  const t = useText()
  const { run, problem } = useAction()
  const { pinned, taken, offers, backends } = overview
  const labelOf = labelsOf(t, backends)
  return (
    <>
      {pinned === "searchlayer" ? (
        <Sentence {...nextSearch(t, overview)} />
      ) : (
        <Notice tone="warn">
          {sentences(t, [pinned ? t("notPinned", { pinned }) : t("unpinned"), t("howToPin")])}
        </Notice>
      )}
      <Sentence {...nextRead(t, overview)} />
      {offers.map((offer) => (
        <Notice key={offer.backend} tone="warn">
          {offerOf(t, offer, labelOf)}
          <button
            type="button"
            className="sl-button sl-small"
            onClick={() => run("setEnabled", { backend: offer.backend, enabled: true }, onChange)}
          >
            {t("offer.take", { name: labelOf(offer.backend) })}
          </button>
        </Notice>
      ))}
      <ProblemNotice problem={problem} />
      {taken.length > 0 && <Notice tone="warn">{t("taken", { names: taken.join(", ") })}</Notice>}
    </>
  )
}
