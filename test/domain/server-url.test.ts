import * as Redacted from "effect/Redacted"
import * as fc from "fast-check"
import { expect, it } from "vitest"
import { endpointIn, loginIn, parseServerUrl } from "../../src/domain/backend/server-url.ts"
import { holds, textOf } from "../support/fuzz.ts"

const passwords = textOf("secret", "1", "/", "#", "?", "@", ":", "%", "\\", "潮", " ")

it("reads back any escaped password", async () => {
  await holds(
    fc.property(passwords, (password) => {
      const login = loginIn(parseServerUrl(`https://ada:${encodeURIComponent(password)}@example.com/`))
      return login !== undefined && Redacted.value(login.password) === password
    }),
  )
})

it("never takes a part of an unescaped password for the endpoint", async () => {
  await holds(
    fc.property(passwords, (password) => {
      const endpoint = endpointIn(parseServerUrl(`https://ada:x${password}@example.com/`))
      return endpoint === undefined || endpoint === "https://example.com"
    }),
  )
})

it("leaves an @ in a path alone", () =>
  expect(parseServerUrl("http://example.com:8080/@ada/")).toBe("http://example.com:8080/@ada"))
