import { startFake } from "../support/fake.ts"
import { answered, connect } from "../support/mcp.ts"
import { searchlayer, settingsFor } from "../support/programs.ts"
import { queryNumbered } from "../support/prose.ts"
import { atMost, megabytes, ms, whole, type Section } from "../support/report.ts"
import { median, percentile } from "../support/stats.ts"

const MARKS = [1000, 10_000, 25_000, 50_000, 75_000, 100_000]

export const section: Section = async (report) => {
  const client = await connect(searchlayer(settingsFor((await startFake("instant", undefined)).url, "tavily")))
  const stretches = []
  let calls = 0
  for (const mark of MARKS) {
    const took: number[] = []
    while (calls < mark) took.push(answered(await client.search(queryNumbered(calls++))).ms)
    stretches.push({ mark, took, memory: client.residentBytes() })
  }
  await client.close()

  report.heading("A long run")
  report.table(
    ["Calls", "Resident", "p50 since the row above", "p99"],
    stretches.map(({ mark, took, memory }) => [
      whole(mark),
      megabytes(memory),
      ms(median(took)),
      ms(percentile(took, 0.99)),
    ]),
  )
  const target = "Memory flat (within a tenth) from 10,000 calls to 100,000"
  report.targets([atMost(target, 1.1, stretches.at(-1)!.memory, stretches[1]!.memory)])
}
