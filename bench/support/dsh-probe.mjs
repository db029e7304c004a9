// A DSH plugin that loads ours and times it from inside, since DSH reports no load times and has no search command.
import { setTimeout as sleep } from "node:timers/promises"

export const inject = ["web"]

async function measure(host, { entry, settings, providers, queries }) {
  // Until the rest of the host has loaded, its work would be counted as ours.
  await sleep(3000)
  const start = performance.now()
  await host.plugin(await import(entry), settings)
  const loadMs = performance.now() - start

  const calls = providers.map(() => [])
  for (const query of queries) {
    for (const [index, provider] of providers.entries()) {
      host.web.searchProviderId = provider
      const asked = performance.now()
      const { sources } = await host.web.search({ query, maxResults: 8 }, new AbortController().signal)
      calls[index].push(performance.now() - asked)
      if (sources.length === 0) throw new Error(`${provider} found nothing`)
    }
  }
  return { loadMs, calls }
}

export function apply(host, config) {
  void measure(host, config)
    .catch((error) => ({ error: error.message }))
    .then((result) => console.log(`probe: ${JSON.stringify(result)}`))
}
