/** The stated limits on turning a body into text. A page past one is refused, except that a long PDF is cut and says so. */
export const contentLimits = {
  htmlDepth: 512,
  htmlCharacters: 10_000_000,
  htmlElements: 200_000,
  pdfPages: 500,
  pdfMegabytes: 512,
  seconds: 20,
} as const
