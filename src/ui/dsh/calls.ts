import { useEffect, useState } from "react"
import type { Problem } from "../../domain/problem.ts"
import { type PageCalls, type Reply, ROUTE } from "./protocol.ts"

type Args<Name extends keyof PageCalls> = Parameters<PageCalls[Name]>[0]

/** It never rejects: a host that cannot be reached is one more problem to show. */
export const call = <Name extends keyof PageCalls>(
  name: Name,
  args: Args<Name>,
  signal?: AbortSignal,
): Promise<Reply<Name>> =>
  // Relative to the document, since DSH may be served under a proxy's path prefix.
  fetch(`.${ROUTE}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ call: name, args }),
    signal: signal ?? null,
  })
    .then((response) => response.json() as Promise<Reply<Name>>)
    .catch(() => ({ error: { _tag: "Offline", message: "" } }))

export interface Loaded<A> {
  /** The latest answer. It stays while the next one loads, and when that fails. */
  readonly value?: A | undefined
  readonly problem?: Problem | undefined
}

/** Loads again when the arguments or `revision` change. */
export const useLoaded = <Name extends keyof PageCalls>(
  name: Name,
  args: Args<Name>,
  revision: number,
): Loaded<ReturnType<PageCalls[Name]>> => {
  const [loaded, setLoaded] = useState<Loaded<ReturnType<PageCalls[Name]>>>({})
  useEffect(() => {
    const superseded = new AbortController()
    void call(name, args, superseded.signal).then((reply) => {
      if (!superseded.signal.aborted)
        setLoaded(({ value }) => ("error" in reply ? { value, problem: reply.error } : reply))
    })
    return () => superseded.abort()
  }, [name, JSON.stringify(args), revision])
  return loaded
}

export interface Action {
  readonly busy: boolean
  readonly problem: Problem | undefined
  /** Does nothing while busy, so a button need not be disabled, which would take the focus from it. */
  readonly run: <Name extends keyof PageCalls>(
    name: Name,
    args: Args<Name>,
    done: (value: ReturnType<PageCalls[Name]>) => void,
  ) => void
}

export const useAction = (): Action => {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false, problem: undefined })
  return {
    ...state,
    run: (name, args, done) => {
      if (state.busy) return
      setState({ busy: true, problem: undefined })
      void call(name, args).then((reply) => {
        setState({ busy: false, problem: "error" in reply ? reply.error : undefined })
        if (!("error" in reply)) done(reply.value)
      })
    },
  }
}
