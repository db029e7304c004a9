let isDone = false

/**
 * V8 sizes its heap for the machine, and would let this mostly idle process grow past 300 MB.
 * Call it after an answer: compiled code, Node's own too, is cached only for the flags that a process starts with.
 */
export const keepHeapSmall = (): void => {
  if (isDone) return
  isDone = true
  setTimeout(() => {
    process.getBuiltinModule("node:module").flushCompileCache?.()
    process.getBuiltinModule("node:v8").setFlagsFromString("--semi-space-growth-factor=1 --heap-growing-percent=30")
  }, 10).unref()
}
