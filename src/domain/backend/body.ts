import { limits } from "../limits.ts"

export const OVER_THE_LIMIT = `over the limit of ${limits.replyBytes / 2 ** 20} MB`

export interface BodyBuffer {
  readonly add: (chunk: Uint8Array) => void
  readonly size: () => number
  readonly bytes: () => Uint8Array
}

/** Gathers a body in one buffer. A list of its chunks could take a hundred times the memory, if each were a byte. */
export const makeBodyBuffer = (): BodyBuffer => {
  let buffer = Buffer.alloc(0)
  let size = 0
  return {
    add: (chunk) => {
      if (size + chunk.length > buffer.length) buffer = Buffer.concat([buffer], Math.max(size + chunk.length, 2 * size))
      buffer.set(chunk, size)
      size += chunk.length
    },
    size: () => size,
    bytes: () => buffer.subarray(0, size),
  }
}
