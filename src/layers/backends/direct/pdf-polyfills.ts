// What PDF.js uses of Node 22 and unpdf does not fill in for Node 20. It runs only in the PDF's own thread.
const iterators: object = Object.getPrototypeOf(Object.getPrototypeOf([].values()))

const fill = (target: object, name: string, value: unknown): void => {
  if (!(name in target)) Object.defineProperty(target, name, { value, writable: true, configurable: true })
}

fill(globalThis, "Iterator", { prototype: iterators })
for (const name of ["filter", "find", "some"] as const) {
  fill(iterators, name, function (this: Iterable<unknown>, test: (value: unknown) => boolean): unknown {
    return name === "filter" ? [...this].filter(test).values() : [...this][name](test)
  })
}
fill(iterators, "toArray", function (this: Iterable<unknown>): Array<unknown> {
  return [...this]
})
fill(Set.prototype, "intersection", function (this: Set<unknown>, other: Set<unknown>): Set<unknown> {
  return new Set([...this].filter((value) => other.has(value)))
})
fill(ArrayBuffer.prototype, "transferToFixedLength", function (this: ArrayBuffer, length?: number): ArrayBuffer {
  return this.slice(0, length)
})
