import { run } from "../../test/support/process.ts"
import { startFake } from "../support/fake.ts"
import { answered, connect } from "../support/mcp.ts"
import { command, everyProgram, newFolder, withEnv, type Program } from "../support/programs.ts"
import { queryNumbered } from "../support/prose.ts"
import { atMost, ms, type Section } from "../support/report.ts"
import { interleaved, median, timed } from "../support/stats.ts"

const ROUNDS = 9

interface Start {
  readonly listed: number
  readonly answered: number
}

interface Case {
  readonly cache: string
  readonly program: () => Program
}

async function start(program: Program, query: string): Promise<Start> {
  const spawned = performance.now()
  const client = await connect(program)
  const listed = performance.now() - spawned
  const first = answered(await client.search(query))
  await client.close()
  return { listed, answered: listed + first.ms }
}

/** The first round is left out: it fills the compile caches and the state folder. */
const settled = <A>(samples: readonly A[]): A[] => samples.slice(1)

export const section: Section = async (report) => {
  const { url } = await startFake("instant", undefined)
  const [ours, ...peers] = everyProgram(url) as [Program, ...Program[]]
  const cold = (): Program => withEnv(ours, { TMPDIR: newFolder() })
  const cases: Case[] = [
    { cache: "warm", program: () => ours },
    { cache: "cold", program: cold },
    ...peers.flatMap((peer) => [
      { cache: "none, as shipped", program: () => peer },
      { cache: "warm, by NODE_COMPILE_CACHE", program: () => withEnv(peer, { NODE_COMPILE_CACHE: peer.env.HOME }) },
    ]),
  ]
  let searches = 0
  const query = (): string => queryNumbered(searches++)
  const starts = (await interleaved(cases, ROUNDS + 1, ({ program }) => start(program(), query()))).map(settled)
  const listed = starts.map((samples) => median(samples.map((sample) => sample.listed)))
  const first = starts.map((samples) => median(samples.map((sample) => sample.answered)))

  const commands: Record<string, () => Promise<unknown>> = {
    "Node with an empty program": () => run(process.execPath, ["--eval", ""]),
    "searchlayer --version": () => command(ours, "--version"),
    "searchlayer search, warm compile cache": () => command(ours, "search", query()),
    "searchlayer search, cold compile cache": () => command(cold(), "search", query()),
  }
  const runs = (await interleaved(Object.values(commands), ROUNDS + 1, timed)).map(settled)

  report.heading("Start-up")
  report.table(
    ["MCP server", "Compile cache", "Spawn to tools/list", "Spawn to first answer"],
    cases.map(({ cache, program }, index) => [program().name, cache, ms(listed[index]!), ms(first[index]!)]),
  )
  report.table(
    ["Command", "Spawn to exit"],
    Object.keys(commands).map((name, index) => [name, ms(median(runs[index]!))]),
  )
  const [warm = NaN, unwarmed = NaN, pi = NaN, piWarm = NaN] = listed
  report.targets([
    atMost("tools/list in half of pi-web-access's time: ours warm, theirs as shipped", 0.5, warm, pi),
    atMost("The same, ours cold", 0.5, unwarmed, pi),
    atMost("The same, both warm", 0.5, warm, piWarm),
    atMost("The first answer in 0.7 of its time: ours warm, theirs as shipped", 0.7, first[0]!, first[2]!),
  ])
}
