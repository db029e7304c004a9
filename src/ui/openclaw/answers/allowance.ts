// Behind `tool_call`, OpenClaw shows the model a tool's answer as JSON and cuts it at 20,000 characters.
// It also cuts any answer by the model's context size, counting Chinese, Japanese and Korean several times over.

/** What a text takes of the host's allowance once it has been escaped as JSON. */
export const shownSize = (text: string): number =>
  JSON.stringify(text).length + (text.match(/[\u2e80-\uffff]/g)?.length ?? 0)

/** The largest thing that `make` gives, for some number of characters, whose size is within the limit. */
export const largestWithin = <A>(limit: number, make: (characters: number) => A, sizeOf: (made: A) => number): A => {
  for (let characters = limit; ;) {
    const made = make(characters)
    const size = sizeOf(made)
    if (size <= limit || characters <= 0) return made
    characters = Math.floor((0.97 * characters * limit) / size)
  }
}
