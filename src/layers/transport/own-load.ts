import { performance } from "node:perf_hooks"

const CHECK_MS = 200
const MOSTLY = 0.8

/**
 * Calls `restart` whenever this process was busy for most of the time since it last did, and gives a way to stop.
 * Hundreds of TLS handshakes at once take seconds of our own CPU, which must not pass for a vendor that cannot be reached.
 */
export const onOwnLoad = (restart: () => void): (() => void) => {
  let since = performance.eventLoopUtilization()
  const timer = setInterval(() => {
    if (performance.eventLoopUtilization(since).utilization < MOSTLY) return
    since = performance.eventLoopUtilization()
    restart()
  }, CHECK_MS)
  return () => clearInterval(timer)
}
