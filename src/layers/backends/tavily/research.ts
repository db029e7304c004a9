import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Answer, Operation } from "../../../domain/backend/backend.ts"
import { reader } from "../../../domain/input/json.ts"
import type { InputOf } from "../../../domain/backend/operations.ts"
import type { Hit } from "../../../domain/results/results.ts"
import { REQUEST_ID, type ResearchTask } from "../../../domain/backend/tavily.ts"
import { overHttp } from "../../../domain/backend/http.ts"
import { refusal, type Refusal, refusalOfStatus, unreadable, type WireReply } from "../../../domain/backend/wire.ts"
import { maybe, Rows, Text } from "../../../domain/backend/rows.ts"
import { credits, refused, reportedCost } from "./wire.ts"

const RequestId = Schema.String.check(Schema.isPattern(REQUEST_ID))
const readSource = reader(Schema.Struct({ url: Schema.String, title: Text }))
// An odd source keeps its place, or the citations behind it would point at the wrong ones.
const sourcesOf = (rows: ReadonlyArray<unknown> = []): Array<Hit> =>
  rows.map((row) => ({ url: "", ...readSource(row), text: "" }))

const readTaskBody = reader(
  Schema.Struct({
    request_id: RequestId,
    status: Text,
    content: Schema.optionalKey(Schema.Unknown),
    sources: maybe(Rows),
  }),
)

const readTask = ({ json }: WireReply): Answer<ResearchTask> | Refusal => {
  const body = readTaskBody(json)
  if (body === undefined) return unreadable
  const { request_id: requestId, content } = body
  const status = body.status === "completed" || body.status === "failed" ? body.status : "running"
  const report = typeof content === "string" ? content : content ? JSON.stringify(content, null, 2) : undefined
  if (status === "completed" && report === undefined) return unreadable
  return {
    value: { requestId, status, ...(report !== undefined && { report }), sources: sourcesOf(body.sources) },
    cost: reportedCost(json),
    task: { id: requestId, done: status !== "running" },
  }
}

const readChunk = reader(
  Schema.Struct({
    object: Text,
    choices: maybe(
      Schema.Array(Schema.Struct({ delta: maybe(Schema.Struct({ content: Text, sources: maybe(Rows) })) })),
    ),
  }),
)

const readStream = ({ events }: WireReply): Answer<ResearchTask> | Refusal => {
  const chunks = events.map(readChunk)
  if (chunks.some((chunk) => chunk?.object === "error")) return { value: { status: "failed", sources: [] } }
  const deltas = chunks.map((chunk) => chunk?.choices?.[0]?.delta)
  const report = deltas.map((delta) => delta?.content ?? "").join("")
  const sources = sourcesOf(deltas.flatMap((delta) => delta?.sources ?? []))
  return report === ""
    ? unreadable
    : { value: { status: "completed", report, sources }, cost: events.map(reportedCost).findLast(Boolean) }
}

const mustStream = refusal("bad-request", { status: 400 })
const asksForStream = Schema.is(
  Schema.Struct({ detail: Schema.Struct({ error_code: Schema.Literal("research_stream_required") }) }),
)

const create = overHttp<InputOf<"research">, ResearchTask, unknown>({
  request: (body) => ({ path: "/research", body, ...(body.stream && { headers: { accept: "text/event-stream" } }) }),
  read: (reply) => (reply.events.length > 0 ? readStream(reply) : readTask(reply)),
  refused: (reply) => (asksForStream(reply.json) ? mustStream : refused(reply)),
})

export const research: Operation<InputOf<"research">, ResearchTask, unknown> = {
  repeat: "never",
  // The highest that it can cost.
  price: ({ model }) => credits(model === "mini" ? 110 : 250),
  medianMs: () => 500,
  // That refusal creates no task, so asking again as a stream cannot create a second.
  run: (input, call) =>
    Effect.catch(create(input, call), (error) =>
      error === mustStream ? create({ ...input, stream: true }, call) : Effect.fail(error),
    ),
}

export const researchStatus: Operation<InputOf<"researchStatus">, ResearchTask, unknown> = {
  repeat: "after-failure",
  medianMs: () => 300,
  run: overHttp({
    request: ({ requestId }) => ({ path: `/research/${requestId}`, params: { include_usage: true } }),
    read: readTask,
    refused: (reply) =>
      reply.status === 404
        ? {
            ...refusalOfStatus(reply, "bad-request"),
            detail: "it knows no task with that request_id",
            cure: "Check the id.",
          }
        : refused(reply),
  }),
}
