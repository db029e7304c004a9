const hostOf = (url: string): string | undefined => URL.parse(url.includes("://") ? url : `https://${url}`)?.host

/** cmd.exe and Docker's env files keep the quotes round a value. */
const unquoted = (value: string): string => value.trim().replace(/^(["'])(.*)\1$/, "$2")

/** Whether a key that was set up for `url`, such as a relay's, would reach another host if it were sent to `endpoint`. */
export const pointsElsewhere = (url: string | undefined, endpoint: string): boolean =>
  url !== undefined && unquoted(url) !== "" && hostOf(unquoted(url)) !== hostOf(endpoint.trim())
