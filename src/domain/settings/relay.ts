const hostOf = (url: string): string | undefined => URL.parse(url.includes("://") ? url : `https://${url}`)?.host

/** Whether a key that was set up for `url`, such as a relay's, would reach another host if it were sent to `endpoint`. */
export const pointsElsewhere = (url: string | undefined, endpoint: string): boolean =>
  url !== undefined && url.trim() !== "" && hostOf(url.trim()) !== hostOf(endpoint.trim())
