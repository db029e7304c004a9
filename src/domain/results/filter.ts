import type { Filter, Query } from "../query/query.ts"
import { isAllowed } from "../text/url.ts"
import type { Hit } from "./results.ts"

/** Whether the hit passes the filters that can be checked here. One with no date passes a date filter. */
export const matches = (hit: Hit, query: Query): boolean => {
  const day = hit.publishedAt?.slice(0, 10)
  const inRange = day === undefined || (day >= (query.after ?? day) && day <= (query.before ?? day))
  return inRange && isAllowed(hit.url, query)
}

/** What the user should know of filters that a backend could not apply. Sites to leave out need no note: little is lost by dropping them here. */
export const unappliedNote = (backend: string, unapplied: ReadonlyArray<Filter>): Array<string> => {
  const sites = unapplied.includes("include")
  const dates = unapplied.includes("after") || unapplied.includes("before")
  const others = unapplied.filter((each) => each === "language" || each === "country")
  const names = [...(sites ? ["those sites"] : []), ...(dates ? ["date"] : []), ...others]
  if (names.length === 0) return []
  const dropped = sites ? "; results from other sites were dropped here" : ""
  const checked = dates ? "; results with a known date were checked here, the others kept" : ""
  return [`${backend} could not filter by ${names.join(" or ")}${dropped}${checked}.`]
}
