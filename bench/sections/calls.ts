import { countTokens } from "gpt-tokenizer/encoding/o200k_base"
import { startFake } from "../support/fake.ts"
import { answered, withClients, type Client } from "../support/mcp.ts"
import { exaMcp, piWebAccess, searchlayer, settingsFor, tavilyMcp, type Program } from "../support/programs.ts"
import { queryNumbered } from "../support/prose.ts"
import { atMost, megabytes, ms, whole, type Report, type Section, type Target } from "../support/report.ts"
import { installedSize } from "../support/sizes.ts"
import { interleaved, median, percentile } from "../support/stats.ts"

const CALLS = 1000
const MOST_DEFINITION_CHARACTERS = 1200
const MOST_INSTALLED_BYTES = 5e6

/** For each vendor: ours, pi-web-access, and the vendor's own server. */
const programsAt = (url: string): Program[] =>
  (["tavily", "exa"] as const).flatMap((vendor) => [
    searchlayer(settingsFor(url, vendor)),
    piWebAccess(url, vendor),
    vendor === "tavily" ? tavilyMcp(url) : exaMcp(url),
  ])

const vendorOf = (index: number): string => (index < 3 ? "Tavily" : "Exa")
const OURS = [0, 3]

async function timeAndMemory(report: Report, clients: readonly Client[]): Promise<Target[]> {
  const samples = await interleaved(clients, CALLS, async (client, round) => {
    return answered(await client.search(queryNumbered(round))).ms
  })
  const p50 = samples.map(median)
  const memory = clients.map((client) => client.residentBytes())
  report.table(
    ["Program", "Vendor", "p50", "p95", `Resident after ${whole(CALLS)} calls`],
    clients.map(({ name }, index) => [
      name,
      vendorOf(index),
      ms(p50[index]!),
      ms(percentile(samples[index]!, 0.95)),
      megabytes(memory[index]!),
    ]),
  )
  return OURS.flatMap((ours) => [
    atMost(`p50 no more than pi-web-access's, on ${vendorOf(ours)}`, 1, p50[ours]!, p50[ours + 1]!),
    atMost(`Memory under 0.74 of pi-web-access's, on ${vendorOf(ours)}`, 0.74, memory[ours]!, memory[ours + 1]!),
  ])
}

function sizes(report: Report, clients: readonly Client[]): Target[] {
  const programs = [...new Map(clients.map(({ name, tools }) => [name, JSON.stringify(tools)]))].map(
    ([name, definitions]) => ({ name, definitions, ...installedSize(name) }),
  )
  report.table(
    ["Program", "Installed", "On disk", "Dependencies", "Definitions, characters", "Definitions, tokens"],
    programs.map(({ name, bytes, onDisk, dependencies, definitions }) => [
      name,
      megabytes(bytes),
      megabytes(onDisk),
      whole(dependencies),
      whole(definitions.length),
      whole(countTokens(definitions)),
    ]),
  )
  const { onDisk, dependencies, definitions } = programs[0]!
  const smallestPeer = Math.min(...programs.slice(1).map((peer) => peer.onDisk))
  return [
    ["Under 5 MB on disk", megabytes(onDisk), onDisk < MOST_INSTALLED_BYTES],
    atMost("A tenth of the smallest peer's size on disk", 0.1, onDisk, smallestPeer),
    ["No dependencies", whole(dependencies), dependencies === 0],
    ["Definitions under 1,200 characters", whole(definitions.length), definitions.length < MOST_DEFINITION_CHARACTERS],
  ]
}

async function shownFor(characters: number): Promise<string[][]> {
  const { url } = await startFake("instant", { characters, rows: 8 })
  const answers = await withClients(programsAt(url), (clients) =>
    Promise.all(clients.map((client) => client.search(queryNumbered(0)))),
  )
  return answers.map(answered).map(({ text }) => [whole(text.length), whole(countTokens(text))])
}

export const section: Section = async (report) => {
  report.heading("Calls")
  const programs = programsAt((await startFake("instant", undefined)).url)
  const targets = await withClients(programs, async (clients) => [
    ...(await timeAndMemory(report, clients)),
    ...sizes(report, clients),
  ])
  const usual = await shownFor(25_000)
  const huge = await shownFor(1_000_000)
  report.table(
    ["Shown to the model", "Vendor", "Of 25 KB, characters", "tokens", "Of 1 MB, characters", "tokens"],
    programs.map(({ name }, index) => [name, vendorOf(index), ...usual[index]!, ...huge[index]!]),
  )
  report.targets(targets)
}
