/** Boosted decision trees, all complete and of one depth, laid end to end with each tree's nodes in level order. */
export interface Forest {
  readonly depth: number
  readonly features: ArrayLike<number>
  readonly thresholds: ArrayLike<number>
  readonly leaves: ArrayLike<number>
}

/** Makes the function that gives a row's chance of being content. */
export const predictor = (forest: Forest): ((row: Float32Array) => number) => {
  const features = Uint8Array.from(forest.features)
  const thresholds = Float32Array.from(forest.thresholds)
  const leaves = Float32Array.from(forest.leaves)
  const splits = 2 ** forest.depth - 1
  return (row) => {
    let sum = 0
    for (let tree = 0, leaf = 0; tree < features.length; tree += splits, leaf += splits + 1) {
      let node = 0
      while (node < splits) {
        node = 2 * node + 1 + +((row[features[tree + node] as number] as number) > (thresholds[tree + node] as number))
      }
      sum += leaves[leaf + node - splits] as number
    }
    return 1 / (1 + Math.exp(-sum))
  }
}
