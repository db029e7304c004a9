import { setTimeout as sleep } from "node:timers/promises"
import { makeCertificate } from "../support/vendor-names.ts"
import { startFake } from "../support/fake.ts"
import { answered, connect, type Outcome } from "../support/mcp.ts"
import { startRelay, type Relay } from "../support/network.ts"
import { exaMcp, piWebAccess, searchlayer, settingsFor, tavilyMcp, withEnv } from "../support/programs.ts"
import type { Program } from "../support/programs.ts"
import { queryNumbered } from "../support/prose.ts"
import { atMost, ms, type Section, type Target } from "../support/report.ts"

const IDLE_MS = 30_000
const ROUND_TRIP_MS = 200
/** Between one program's start and the next's, so that none is timed while another starts. */
const STAGGER_MS = 400

// One route each, so that a failover cannot hide a lost connection.
const programs: readonly ((url: string) => Program)[] = [
  (url) => searchlayer({ ...settingsFor(url, "tavily"), allowKeyless: false }),
  (url) => piWebAccess(url, "tavily"),
  tavilyMcp,
  exaMcp,
]

interface Case {
  readonly name: string
  readonly scenario: "unannounced" | "instant"
  readonly meanwhile?: (relay: Relay) => void
}

const cases: readonly Case[] = [
  { name: "The server keeps the connection", scenario: "unannounced" },
  { name: "It also says so in a Keep-Alive header", scenario: "instant" },
  { name: "It closes the connection meanwhile", scenario: "unannounced", meanwhile: (relay) => relay.hangUp() },
  { name: "It forgets the connection, and resets it", scenario: "unannounced", meanwhile: (relay) => relay.forget() },
]

async function afterIdling(program: Program, meanwhile: () => void): Promise<Outcome & { name: string }> {
  const client = await connect(program)
  answered(await client.search(queryNumbered(0)))
  await sleep(IDLE_MS / 2)
  meanwhile()
  await sleep(IDLE_MS / 2)
  const outcome = await client.search(queryNumbered(1))
  await client.close()
  return { ...outcome, name: program.name }
}

export const section: Section = async (report) => {
  const { file, tls } = await makeCertificate("IP:127.0.0.1")
  let started = 0
  const outcomes = await Promise.all(
    cases.map(async ({ scenario, meanwhile }) => {
      const fake = await startFake(scenario, undefined, { tls })
      return Promise.all(
        programs.map(async (programAt) => {
          await sleep(STAGGER_MS * started++)
          const relay = await startRelay(fake.url, ROUND_TRIP_MS)
          const program = withEnv(programAt(relay.url), { NODE_EXTRA_CA_CERTS: file })
          return afterIdling(program, () => meanwhile?.(relay)).finally(relay.stop)
        }),
      )
    }),
  )

  report.heading("A search after 30 s of idling")
  const [ours, ...peers] = outcomes[0]!
  const cell = (outcome: Outcome): string => (outcome.ok ? ms(outcome.ms) : "lost")
  report.table(
    ["Over TLS, with a 200 ms round trip", ...outcomes[0]!.map(({ name }) => name)],
    cases.map(({ name }, index) => [name, ...outcomes[index]!.map(cell)]),
  )
  const survives = (target: string, { ok }: Outcome): Target => [target, ok ? "answered" : "lost", ok]
  const fastestPeer = Math.min(...peers.map((peer) => answered(peer).ms))
  report.targets([
    atMost("Half the fastest peer's time, in the first row", 0.5, answered(ours!).ms, fastestPeer),
    survives("A closed connection costs no search", outcomes[2]![0]!),
    survives("Nor does a forgotten one", outcomes[3]![0]!),
  ])
}
