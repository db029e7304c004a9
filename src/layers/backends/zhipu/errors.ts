import * as Schema from "effect/Schema"
import { reportedStatus } from "../../../domain/backend/mcp.ts"
import { maybe } from "../../../domain/backend/rows.ts"
import { refusal, type Refusal, type WireReply } from "../../../domain/backend/wire.ts"
import { parseJson, reader } from "../../../domain/input/json.ts"

const wrongKey = refusal("auth", {
  detail: "a key works only on its own site, which backends.zhipu.site names: bigmodel or zai",
})

// Nearly all of these come as a 429.
const REFUSALS: ReadonlyArray<readonly [ReadonlyArray<number>, Refusal]> = [
  [[1000, 1001, 1002, 1003, 1004], wrongKey],
  [[1110, 1111, 1112, 1121], refusal("auth", { detail: "the account is inactive or locked" })],
  [[1220], refusal("auth", { detail: "the account may not use this API" })],
  [
    [1113],
    refusal("quota", { cure: "Top up the account. For a Coding Plan key, set backends.zhipu.codingPlan to true." }),
  ],
  [[1308, 1309, 1310], refusal("quota", { cure: "Wait for the Coding Plan to reset, or renew it." })],
  [[1302, 1701], refusal("rate-limited")],
  [[1210, 1213, 1214], refusal("bad-request")],
  [
    [1301],
    refusal("bad-request", { detail: "it judged the query or its results sensitive", cure: "Try another backend." }),
  ],
  [[1230, 1234, 1702], refusal("upstream")],
  [[1703], refusal("upstream", { reason: "no-hits", detail: "its engine found nothing usable" })],
]

const Code = maybe(Schema.Union([Schema.Finite, Schema.FiniteFromString]))
// The API nests its code, and the gateway in front of the MCP servers does not.
const readError = reader(Schema.Struct({ code: Code, error: maybe(Schema.Struct({ code: Code })) }))

const byCode = (json: unknown): Refusal | undefined => {
  const body = readError(json)
  const code = body?.error?.code ?? body?.code ?? 0
  return REFUSALS.find(([codes]) => codes.includes(code))?.[1]
}

export const refused = ({ json, status }: WireReply): Refusal | undefined => {
  const known = byCode(json)
  return known && { ...known, status: status < 300 ? undefined : status }
}

export const unknownTool: Refusal = refusal("upstream", { detail: "its MCP server has no such tool" })

/** A tool's error is `MCP error -<status>: ` and then the API's JSON or a sentence. */
export const toolError = (text: string): Refusal | undefined => {
  if (/^(?:MCP error -\d+: )?(?:unknown tool|tool (?:\w+ )?not found)/i.test(text)) return unknownTool
  const [head, status] = /^MCP error -(\d{3}): ?/.exec(text) ?? []
  if (head === undefined) return undefined
  return byCode(parseJson(text.slice(head.length))) ?? (status === "401" ? wrongKey : reportedStatus(status))
}
