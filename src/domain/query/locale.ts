let languageNames: Intl.DisplayNames | undefined

/** The ISO 639-1 code in `zh`, `zh-CN` or `pt_BR`. `go` and `js` are not languages. */
export const parseLanguage = (text: string): string | undefined => {
  const code = /^([a-z]{2})(?:[-_][a-z\d]{1,8}){0,3}$/.exec(text.toLowerCase())?.[1]
  languageNames ??= new Intl.DisplayNames("en", { type: "language", fallback: "none" })
  return code !== undefined && languageNames.of(code) !== undefined ? code : undefined
}

/** A two-letter country code as ISO 3166 has it, so `uk` is `GB`. */
export const parseCountry = (text: string): string | undefined =>
  /^[a-z]{2}$/i.test(text) ? new Intl.Locale("und", { region: text }).region : undefined

/** A language that was given with a region or a script, as its code and likeliest region: `zh-Hant` is `zh-TW`. */
export const parseLocale = (text: string): string | undefined => {
  const [, code, script, region] =
    /^([a-z]{2})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}))?(?:[-_]|$)/i.exec(text.trim()) ?? []
  if (code === undefined || (script ?? region) === undefined) return undefined
  // A script says more than a region: `zh-Hans-HK` is Simplified.
  const likely = new Intl.Locale(`${code}-${script ?? region}`).maximize().region
  return likely && `${code.toLowerCase()}-${likely}`
}
