/** The stated limits. Input past one is refused by name, before any vendor sees it. */
export const limits = {
  queryCharacters: 4_000,
  queriesPerCall: 10,
  resultsPerQuery: 50,
  readTop: 5,
  urlsPerCall: 20,
  urlCharacters: 8_192,
  domainsPerList: 300,
  replyBytes: 16 * 1024 * 1024,
} as const
