import * as fc from "fast-check"

const runs = Number(process.env["FUZZ_RUNS"])

/** Checks a property quickly, from a fixed seed. `FUZZ_RUNS=100000` checks that many cases, from a new seed each time. */
export const holds = <Values>(property: fc.IProperty<Values>, quickRuns = 300): Promise<void> =>
  fc.assert(property, runs > 0 ? { numRuns: runs } : { numRuns: quickRuns, seed: 1 })

/** Text made of the pieces that a parser looks for, with noise between them. */
export const textOf = (...pieces: string[]): fc.Arbitrary<string> =>
  fc
    .array(
      fc.oneof(
        { weight: 8, arbitrary: fc.constantFrom(...pieces) },
        { weight: 1, arbitrary: fc.string({ unit: "binary", maxLength: 3 }) },
        { weight: 1, arbitrary: fc.string({ maxLength: 4 }) },
      ),
      { maxLength: 40, size: "max" },
    )
    .map((parts) => parts.join(""))

/** Megabytes of one repeated piece. Work that is worse than linear in them outlasts the test's time limit. */
export const flood = (piece: string): string => piece.repeat(1_000_000 / piece.length)
