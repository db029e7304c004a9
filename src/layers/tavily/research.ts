import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { InvalidArguments, type SearchError, UpstreamFailure } from "../../domain/errors.ts"
import { limits } from "../../domain/limits.ts"
import type { Policy } from "../../domain/settings/settings.ts"
import { REQUEST_ID, type ResearchTask, type TavilyResearchInput } from "../../domain/backend/tavily.ts"
import { SECOND } from "../../domain/time.ts"
import { domainOf } from "../../domain/text/url.ts"
import type { Audit } from "../../services/Audit.ts"
import { type CallLog, note } from "../../services/CallLog.ts"
import { Dispatcher } from "../../services/Dispatcher.ts"
import type { ResearchOptions } from "../../services/Tavily.ts"
import { steadyMs } from "../dispatcher/attempt.ts"
import { writeAudit } from "../calls.ts"

const LOOK_SECONDS = 20
/** How long a cancel waits for a task that is being created, so that its id is not lost. */
const CREATE_GRACE_MS = 3 * SECOND

// The pace of Tavily's own client.
const pauseMs = (looks: number): number => Math.min(2 * SECOND * 1.5 ** looks, 10 * SECOND)

const look = Effect.fnUntraced(function* (requestId: string, policy: Policy, seconds: number) {
  const [{ value }] = yield* (yield* Dispatcher).dispatch(
    "researchStatus",
    { requestId },
    { ...policy, timeoutSeconds: Math.min(seconds, LOOK_SECONDS) },
  )
  return value
})

/** Starts a task, and puts its id in the audit even if the caller leaves meanwhile. */
const create = Effect.fnUntraced(function* (
  input: string,
  model: TavilyResearchInput["model"],
  policy: Policy,
  log: CallLog,
) {
  const domains = (sites: ReadonlyArray<string>): Array<string> | undefined =>
    sites.length > 0 ? sites.slice(0, 20).map(domainOf) : undefined
  const body = {
    input,
    model,
    include_domains: domains(policy.includeDomains),
    exclude_domains: domains(policy.excludeDomains),
  }
  const creating = yield* Effect.gen(function* () {
    const attemptsBefore = log.attempts.length
    const [{ value: task }] = yield* (yield* Dispatcher).dispatch("research", body, policy)
    const isNew = log.attempts.length > attemptsBefore
    log.requestId = task.requestId
    if (isNew && task.requestId !== undefined) yield* writeAudit(log, { status: "started" })
    return { task, isNew }
  }).pipe(Effect.forkChild)
  return yield* Effect.onInterrupt(Fiber.join(creating), () =>
    Effect.andThen(Effect.timeoutOption(Fiber.await(creating), CREATE_GRACE_MS), Fiber.interrupt(creating)),
  )
})

const startAndWait = Effect.fnUntraced(function* (
  input: string,
  { model }: TavilyResearchInput,
  { onProgress }: ResearchOptions,
  policy: Policy,
  log: CallLog,
) {
  const startedAt = yield* steadyMs
  const timeLeft = Effect.map(steadyMs, (now) => policy.timeoutSeconds * SECOND - (now - startedAt))
  let { task, isNew } = yield* create(input, model, policy, log)

  // The same question was asked a moment ago. Its task is resumed, unless it has failed.
  if (!isNew && task.status === "running" && task.requestId !== undefined) {
    const resumed = task
    task = yield* Effect.orElseSucceed(look(task.requestId, policy, policy.timeoutSeconds), () => resumed)
    if (task.status === "failed") ({ task } = yield* create(input, model, { ...policy, fresh: true }, log))
  }

  const { requestId } = task
  for (let looks = 0; task.status === "running" && requestId !== undefined; looks++) {
    yield* onProgress?.({ requestId, elapsedMs: (yield* steadyMs) - startedAt }) ?? Effect.void
    // The last pause is shortened, to leave time for one more look.
    const pause = Math.min(pauseMs(looks), (yield* timeLeft) - SECOND / 2)
    if (pause <= 0) break
    yield* Effect.sleep(pause)
    const looked = yield* Effect.result(look(requestId, policy, (yield* timeLeft) / SECOND))
    if (looked._tag === "Success") task = looked.success
    // A failed look says nothing of the task, so only one that cannot get better ends the wait.
    else if (["InvalidApiKey", "InvalidRequest", "MissingApiKey"].includes(looked.failure._tag)) {
      yield* note(looked.failure.message)
      break
    }
  }
  return task
})

/** Starts a research task and waits for it, or looks once at one already started. */
export const research = Effect.fnUntraced(function* (
  args: TavilyResearchInput,
  options: ResearchOptions,
  policy: Policy,
  log: CallLog,
): Effect.fn.Return<ResearchTask, SearchError, Dispatcher | Audit> {
  const [input, requestId] = [args.input?.trim(), args.request_id?.trim()]
  if (requestId ? !REQUEST_ID.test(requestId) : !input || input.length > limits.queryCharacters) {
    const problem = `Send input, a question of up to ${limits.queryCharacters} characters, or the request_id of an earlier call.`
    return yield* new InvalidArguments({ problem })
  }
  log.requestId = requestId
  // Given both, the id wins: a second task would be paid for again.
  const task = requestId
    ? yield* look(requestId, policy, policy.timeoutSeconds)
    : yield* startAndWait(input ?? "", args, options, policy, log)
  log.resultCount = task.sources.length
  if (task.status !== "failed") return task
  const detail = `the research task ${task.requestId ? `${task.requestId} ` : ""}ended without a report`
  return yield* new UpstreamFailure({
    backend: "tavily",
    detail,
    cure: "Asking again starts a new task, which is paid for.",
  })
})
