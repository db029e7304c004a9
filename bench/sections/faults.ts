import { keylessBurst, keylessUnreachable, ownBurst, ownKeysHang } from "../faults/defaults.ts"
import { head } from "../faults/load.ts"
import { capOnRedis, capOnSqlite, refusing } from "../faults/shared.ts"
import { badDay, firstHangs, healthyDay } from "../faults/slow.ts"
import { readLatencies } from "../support/latencies.ts"
import type { Section } from "../support/report.ts"

export const section: Section = async (report, data) => {
  report.heading("Faults")
  if (data === undefined) report.note("With no --data, latencies are drawn from the published medians and p90s.")
  const latencies = readLatencies(data)
  // These start many processes, which would disturb the timings of the others.
  const shared = [
    ...(await Promise.all([refusing({ retryAfter: 2 }), refusing("spent")])),
    await capOnSqlite(),
    await capOnRedis(),
    await ownBurst(),
    await ownKeysHang(),
  ]
  const slow = await Promise.all([
    firstHangs(),
    healthyDay(latencies),
    keylessUnreachable(latencies),
    keylessBurst(latencies),
  ])
  const findings = [await badDay(), ...slow, ...shared]
  report.table(
    head,
    findings.flatMap(({ rows }) => rows),
  )
  report.targets(findings.flatMap(({ targets }) => targets))
}
