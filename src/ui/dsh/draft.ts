import { useEffect, useState } from "react"
import type { OptionName } from "./protocol.ts"

/** Text as it was typed, or a switch's position. Empty text means that the row's config decides. */
export type Typed = string | boolean

type Edits = Partial<Record<OptionName, Typed>>

/** The options that are edited but not saved. */
export interface Draft {
  readonly edits: Edits
  readonly setEdits: (change: (edits: Edits) => Edits) => void
  /** Escape was pressed, and did not close the dialog. */
  readonly isHeld: boolean
}

// The host unmounts the page when its dialog closes, so the edits wait here until it opens again.
let kept: Edits = {}

export const hasDraft = (): boolean => Object.keys(kept).length > 0

/** While there are edits, the first Escape calls `onHeld` and leaves the dialog open. */
export const useDraft = (onHeld: () => void): Draft => {
  const [{ edits, isHeld }, setState] = useState({ edits: kept, isHeld: false })
  useEffect(() => {
    const hold = (event: KeyboardEvent): void => {
      if (event.key !== "Escape" || isHeld || !hasDraft()) return
      event.stopPropagation()
      setState({ edits: kept, isHeld: true })
      onHeld()
    }
    addEventListener("keydown", hold, true)
    return () => removeEventListener("keydown", hold, true)
  })
  return { edits, isHeld, setEdits: (change) => setState({ edits: (kept = change(kept)), isHeld: false }) }
}
