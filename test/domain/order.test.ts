import * as Redacted from "effect/Redacted"
import { expect, it } from "vitest"
import { allowedBackends, planRoutes } from "../../src/domain/routing/routes.ts"
import { defaults } from "../../src/domain/settings/settings.ts"
import { builtInBackends } from "../../src/layers/backends/all.ts"

const key = { value: Redacted.make("key"), source: "test", found: true }

const routesOf = (given, keyed, seed) => {
  const policy = { ...defaults, ...given }
  const keyrings = allowedBackends(builtInBackends, policy).map((backend) => [
    backend,
    { keys: keyed.includes(backend.id) ? [key] : [], problems: [] },
  ])
  const { routes } = planRoutes("search", keyrings, policy, seed)
  return routes.map(({ backend, fallback }) => `${backend.id}${fallback ? "?" : ""}`).join(" ")
}
const ordersOf = (given, keyed) => new Set(Array.from({ length: 30 }, (_, n) => routesOf(given, keyed, `query ${n}`)))

it("an order moves backends, and keyless ones stay a fallback", () => {
  expect(ordersOf({ order: ["tavily", "brave", "exa", "deepseek"] }, ["deepseek", "brave"])).toEqual(
    new Set(["brave deepseek tavily? exa? parallel?"]),
  )
})

it("an order among keyed backends leaves the keyless load spread", () => {
  expect(ordersOf({ order: ["exa", "deepseek"] }, ["deepseek", "exa"]).size).toBe(3)
})

it("an order adds no backend", () => {
  expect(routesOf({ use: ["exa", "parallel"], order: ["brave", "parallel"] }, ["brave"], "q")).toBe("parallel exa")
})
