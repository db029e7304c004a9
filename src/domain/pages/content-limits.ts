/** The stated limits on getting a page and on turning it into text. A page past one is refused, except that a long PDF is cut and says so. */
export const contentLimits = {
  redirects: 5,
  htmlDepth: 512,
  htmlCharacters: 10_000_000,
  htmlElements: 200_000,
  pdfPages: 500,
  pdfMegabytes: 512,
  /** For each of the two. */
  seconds: 20,
} as const
