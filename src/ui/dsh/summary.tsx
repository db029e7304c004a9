import type { ReactElement } from "react"
import type { Overview } from "./protocol.ts"
import { Notice, type Tone } from "./controls.tsx"
import { type Translate, useText } from "./text.ts"

const nextSearch = (t: Translate, { backends, varies }: Overview): readonly [Tone, string] => {
  const searchers = backends.filter(({ operation }) => operation === "search")
  const ready = (fallback: boolean): Array<string> =>
    searchers
      .filter(({ routes }) => routes.some((route) => route.fallback === fallback && route.state === "ready"))
      .map(({ label }) => label)
  const names = (labels: Array<string>, anyOf: boolean): { names: string } => ({
    names: anyOf ? new Intl.ListFormat(t("locale"), { type: "disjunction" }).format(labels) : (labels[0] ?? ""),
  })
  if (ready(false).length > 0) return ["good", t("next.own", names(ready(false), varies.own))]
  if (ready(true).length === 0) return ["bad", t("next.none")]
  const hasOwn = searchers.some(({ routes }) => routes.some(({ fallback }) => !fallback))
  return [hasOwn ? "warn" : "good", t(hasOwn ? "next.fallback" : "next.keyless", names(ready(true), varies.fallback))]
}

/** Who will answer, and whatever stands between the agent and us. */
export const Summary = ({ overview }: { overview: Overview }): ReactElement => {
  const t = useText()
  const { pinned, taken } = overview
  const [tone, sentence] = nextSearch(t, overview)
  return (
    <>
      {pinned === undefined || pinned === "searchlayer" ? (
        <p className={`sl-summary sl-${tone}`} role="status">
          {sentence}
        </p>
      ) : (
        <Notice tone="warn">{t("notPinned", { pinned })}</Notice>
      )}
      {taken.length > 0 && <Notice tone="warn">{t("taken", { names: taken.join(", ") })}</Notice>}
    </>
  )
}
