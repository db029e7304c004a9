import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { isSuffix } from "../../domain/backend/filters.ts"
import { REQUEST_ID, type ResearchTask, type TavilyResearchInput } from "../../domain/backend/tavily.ts"
import { InvalidArguments, type SearchError, UpstreamFailure } from "../../domain/errors.ts"
import { limits } from "../../domain/limits.ts"
import type { Policy } from "../../domain/settings/settings.ts"
import { domainOf } from "../../domain/text/url.ts"
import { SECOND } from "../../domain/time.ts"
import { Calls } from "../../services/Calls.ts"
import { Dispatcher } from "../../services/Dispatcher.ts"
import type { ResearchOptions } from "../../services/Tavily.ts"
import { stopwatch } from "../dispatcher/stopwatch.ts"

const LOOK_SECONDS = 20
/** How long a cancel waits for a task that is being created, so that its id is not lost. */
const CREATE_GRACE_MS = 3 * SECOND

// The pace of Tavily's own client.
const pauseMs = (looks: number): number => Math.min(2 * SECOND * 1.5 ** looks, 10 * SECOND)

const domains = (sites: ReadonlyArray<string>): Array<string> | undefined => {
  const taken = sites.map(domainOf).filter((domain) => !isSuffix(domain))
  return taken.length > 0 ? taken.slice(0, 20) : undefined
}

type Research = (
  args: TavilyResearchInput,
  policy: Policy,
  options: ResearchOptions,
) => Effect.Effect<ResearchTask, SearchError>

/** Starts a research task and waits for it, or looks once at one already started. */
export const makeResearch: Effect.Effect<Research, never, Dispatcher | Calls> = Effect.gen(function* () {
  const dispatcher = yield* Dispatcher
  const calls = yield* Calls

  const look = (requestId: string, policy: Policy, seconds: number): Effect.Effect<ResearchTask, SearchError> =>
    Effect.map(
      dispatcher.dispatch(
        "researchStatus",
        { requestId },
        { ...policy, timeoutSeconds: Math.min(seconds, LOOK_SECONDS) },
      ),
      ({ answers }) => answers[0].value,
    )

  /** Starts a task, and puts its id in the audit even if the caller leaves meanwhile. */
  const create = Effect.fnUntraced(function* ({ input = "", model }: TavilyResearchInput, policy: Policy) {
    const sites = { include_domains: domains(policy.includeDomains), exclude_domains: domains(policy.excludeDomains) }
    const creating = yield* Effect.gen(function* () {
      const { answers, source } = yield* dispatcher.dispatch("research", { input, model, ...sites }, policy)
      const [{ value: task }] = answers
      const isNew = source === "network"
      yield* isNew && task.requestId ? calls.taskStarted(task.requestId) : calls.record({ requestId: task.requestId })
      return { task, isNew }
    }).pipe(Effect.forkChild)
    return yield* Effect.onInterrupt(Fiber.join(creating), () =>
      Effect.andThen(Effect.timeoutOption(Fiber.await(creating), CREATE_GRACE_MS), Fiber.interrupt(creating)),
    )
  })

  /** When the same question was asked a moment ago its task is resumed, unless it has failed. */
  const startOrResume = Effect.fnUntraced(function* (args: TavilyResearchInput, policy: Policy) {
    const { task, isNew } = yield* create(args, policy)
    if (isNew || task.status !== "running" || task.requestId === undefined) return task
    const resumed = yield* Effect.orElseSucceed(look(task.requestId, policy, policy.timeoutSeconds), () => task)
    return resumed.status === "failed" ? (yield* create(args, { ...policy, fresh: true })).task : resumed
  })

  const startAndWait: Research = Effect.fnUntraced(function* (args, policy, { onProgress }) {
    const elapsed = yield* stopwatch
    const timeLeft = (): number => policy.timeoutSeconds * SECOND - elapsed()
    let task = yield* startOrResume(args, policy)
    const { requestId } = task
    for (let looks = 0; task.status === "running" && requestId !== undefined; looks++) {
      yield* onProgress?.({ requestId, elapsedMs: elapsed() }) ?? Effect.void
      // The last pause is shortened, to leave time for one more look.
      const pause = Math.min(pauseMs(looks), timeLeft() - SECOND / 2)
      if (pause <= 0) break
      yield* Effect.sleep(pause)
      const looked = yield* Effect.result(look(requestId, policy, timeLeft() / SECOND))
      if (looked._tag === "Success") task = looked.success
      // A failed look says nothing of the task, so only one that cannot get better ends the wait.
      else if (["InvalidApiKey", "InvalidRequest", "MissingApiKey"].includes(looked.failure._tag)) {
        yield* calls.note(looked.failure.message)
        break
      }
    }
    return task
  })

  return Effect.fnUntraced(function* (args, policy, options) {
    const [input = "", requestId] = [args.input?.trim(), args.request_id?.trim()]
    if (requestId ? !REQUEST_ID.test(requestId) : !input || input.length > limits.queryCharacters) {
      const problem = `Send input, a question of up to ${limits.queryCharacters} characters, or the request_id of an earlier call.`
      return yield* new InvalidArguments({ problem })
    }
    yield* calls.record({ requestId })
    // Given both, the id wins: a second task would be paid for again.
    const task = yield* requestId
      ? look(requestId, policy, policy.timeoutSeconds)
      : startAndWait({ ...args, input }, policy, options)
    yield* calls.record({ resultCount: task.sources.length })
    if (task.status !== "failed") return task
    return yield* new UpstreamFailure({
      backend: "tavily",
      detail: `the research task ${task.requestId ? `${task.requestId} ` : ""}ended without a report`,
      cure: "Asking again starts a new task, which is paid for.",
    })
  })
})
