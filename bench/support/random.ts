import { hash } from "node:crypto"

/** A number in [0, 1) that depends only on the seed, so every run and every program meets the same one. */
export const chance = (...seed: readonly unknown[]): number =>
  hash("sha1", seed.join("/"), "buffer").readUInt32BE() / 2 ** 32
