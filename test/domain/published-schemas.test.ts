import { expect, it } from "vitest"
import * as Schema from "effect/Schema"
import { parameters } from "../../src/domain/input/parameters.ts"
import { toolsOf } from "../../src/layers/tools/all.ts"

const unionsIn = (shape): object[] =>
  typeof shape === "object" ? [...("anyOf" in shape ? [shape] : []), ...Object.values(shape).flatMap(unionsIn)] : []

it("publishes anyOf with no key beside it, in every tool of every entry", () => {
  const tools = (["mcp", "library", "dsh", "openclaw"] as const).flatMap(toolsOf)
  const unions = tools.flatMap((tool) => unionsIn(tool.parameters.jsonSchema()))
  expect(new Set(unions.map((union) => Object.keys(union).join()))).toEqual(new Set(["anyOf"]))
})

it("keeps a union's description, on its branches", () => {
  const union = Schema.Union([Schema.String, Schema.Boolean]).annotate({ description: "D" })
  expect(parameters(Schema.Struct({ list: Schema.Array(union) })).jsonSchema().properties?.list?.items).toEqual({
    anyOf: [
      { type: "string", description: "D" },
      { type: "boolean", description: "D" },
    ],
  })
})
