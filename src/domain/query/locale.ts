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
