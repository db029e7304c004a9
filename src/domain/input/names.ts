// A Chinese input method may have left the letters full-width.
export const spelling = (name: string): string =>
  name
    .slice(0, 100)
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]/g, "")

/** What other search tools call `count`. */
export const meansCount = (name: string): boolean => /^(?:limit|maxresults|numresults)$/.test(spelling(name))

/** The known name that a typed one stands for. `normal` gives the form in which names are compared. */
export const nameAmong = (known: ReadonlyArray<string>, typed: string, normal = spelling): string | undefined =>
  known.includes(typed)
    ? typed
    : (known.find((name) => normal(name) === normal(typed)) ??
      known.find((name) => name === "count" && meansCount(typed)))
