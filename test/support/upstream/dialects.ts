import { readdirSync } from "node:fs"
import type { Dialect, Vendor } from "./types.ts"

const folder = new URL("../../layers/backends/", import.meta.url)
const vendors = readdirSync(folder).flatMap((file) => /^(.+)\.fake\.ts$/.exec(file)?.[1] ?? [])

/** Each vendor's fake sits beside its test, as `<id>.fake.ts`. */
export const dialects: Readonly<Record<Vendor, Dialect>> = Object.fromEntries(
  await Promise.all(
    vendors.map(async (vendor) => [vendor, (await import(`../../layers/backends/${vendor}.fake.ts`)).dialect]),
  ),
)

export const isVendor = (name: string): boolean => Object.hasOwn(dialects, name)
