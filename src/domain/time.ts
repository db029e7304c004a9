export const SECOND = 1_000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

/** The UTC day, as `YYYY-MM-DD`. Days and months are UTC everywhere, so that machines agree on them. */
export const dayOf = (epochMs: number): string => new Date(epochMs).toISOString().slice(0, 10)

/** The UTC month, as `YYYY-MM`. */
export const monthOf = (epochMs: number): string => dayOf(epochMs).slice(0, 7)

/** A span of time in words, rounded up to a unit that suits it. */
export const inWords = (ms: number): string => {
  if (ms < 2 * MINUTE) return `${Math.ceil(ms / SECOND)} s`
  if (ms < 2 * HOUR) return `${Math.ceil(ms / MINUTE)} min`
  return `${Math.ceil(ms / HOUR)} h`
}

/** A time that was measured, to a tenth of a second. */
export const seconds = (ms: number): string => `${Math.round(ms / 100) / 10} s`
