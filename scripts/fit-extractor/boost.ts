import type { Forest } from "../../src/domain/pages/html/forest.ts"

export interface Example {
  readonly row: Float32Array
  /** From 0 to 1. */
  readonly label: number
  readonly weight: number
}

export interface Options {
  readonly trees: number
  readonly depth: number
  readonly rate: number
  readonly random: () => number
}

const BINS = 32
const SMOOTHING = 120
const ROW_SHARE = 0.35
const FEATURE_SHARE = 0.25

const round = (value: number, digits: number): number => Number(value.toPrecision(digits))

/** The values at which a feature may be split: its quantiles, over all values and over the distinct ones. */
const cutsOf = (examples: ReadonlyArray<Example>, feature: number): Array<number> => {
  const step = Math.ceil(examples.length / 20_000)
  const values = Float32Array.from(
    { length: examples.length / step },
    (_, at) => examples[at * step]!.row[feature]!,
  ).sort()
  const quantiles = (sorted: ArrayLike<number>) =>
    Array.from({ length: BINS / 2 - 1 }, (_, at) =>
      round(sorted[Math.floor((at * sorted.length) / (BINS / 2 - 1))]!, 2),
    )
  return [...new Set([...quantiles(values), ...quantiles([...new Set(values)])])].sort((a, b) => a - b)
}

/** Fits gradient-boosted trees under logistic loss, on histograms of each feature. */
export const boost = (
  examples: ReadonlyArray<Example>,
  width: number,
  { trees, depth, rate, random }: Options,
): Forest => {
  const count = examples.length
  const cuts = Array.from({ length: width }, (_, feature) => cutsOf(examples, feature))
  const exactCuts = cuts.map((each) => Float32Array.from(each))
  const bins = new Uint8Array(count * width)
  examples.forEach(({ row }, at) => {
    for (let feature = 0; feature < width; feature++) {
      let bin = 0
      for (const each = exactCuts[feature]!; bin < each.length && row[feature]! > each[bin]!;) bin++
      bins[at * width + feature] = bin
    }
  })
  const labels = Float32Array.from(examples, ({ label }) => label)
  const weights = Float32Array.from(examples, ({ weight }) => weight)
  const sums = new Float32Array(count)
  const gradients = new Float32Array(count)
  const hessians = new Float32Array(count)
  const splits = 2 ** depth - 1
  const forest = { depth, features: [] as Array<number>, thresholds: [] as Array<number>, leaves: [] as Array<number> }

  const bestSplit = (rows: ReadonlyArray<number>, features: Int32Array, gradient: number, hessian: number) => {
    const histogram = new Float64Array(features.length * BINS * 2)
    for (const at of rows) {
      const [g, h, base] = [gradients[at]!, hessians[at]!, at * width]
      for (let each = 0; each < features.length; each++) {
        const slot = (each * BINS + bins[base + features[each]!]!) * 2
        histogram[slot]! += g
        histogram[slot + 1]! += h
      }
    }
    let best = { gain: gradient ** 2 / (hessian + SMOOTHING), feature: 0, bin: BINS }
    features.forEach((feature, each) => {
      for (let bin = 0, g = 0, h = 0; bin < cuts[feature]!.length; bin++) {
        g += histogram[(each * BINS + bin) * 2]!
        h += histogram[(each * BINS + bin) * 2 + 1]!
        const gain = g ** 2 / (h + SMOOTHING) + (gradient - g) ** 2 / (hessian - h + SMOOTHING)
        if (gain > best.gain && Math.min(h, hessian - h) > SMOOTHING) best = { gain, feature, bin }
      }
    })
    return best
  }

  for (let tree = 0; tree < trees; tree++) {
    const sample: Array<number> = []
    for (let at = 0; at < count; at++) {
      const chance = 1 / (1 + Math.exp(-sums[at]!))
      const gradient = weights[at]! * (labels[at]! - chance)
      // Rows that are still wrong are always taken, and the others stand for those left out.
      const share = Math.min(1, ROW_SHARE / 4 + Math.abs(gradient))
      if (random() > share) continue
      gradients[at] = gradient / share
      hessians[at] = (weights[at]! * chance * (1 - chance)) / share
      sample.push(at)
    }
    const features = Int32Array.from(cuts.keys()).filter(() => random() < FEATURE_SHARE)
    const nodes = [sample]
    const [splitFeatures, splitBins, leaves] = [
      new Int32Array(splits),
      new Int32Array(splits),
      new Float32Array(splits + 1),
    ]
    for (const [node, rows] of nodes.entries()) {
      const gradient = rows.reduce((sum, at) => sum + gradients[at]!, 0)
      const hessian = rows.reduce((sum, at) => sum + hessians[at]!, 0)
      if (node >= splits) {
        forest.leaves.push(Math.round((1_000 * rate * gradient) / (hessian + SMOOTHING)) / 1_000)
        leaves[node - splits] = forest.leaves.at(-1)!
        continue
      }
      const { feature, bin } = bestSplit(rows, features, gradient, hessian)
      const goesRight = (at: number) => bins[at * width + feature]! > bin
      nodes.push(
        rows.filter((at) => !goesRight(at)),
        rows.filter(goesRight),
      )
      splitFeatures[node] = feature
      splitBins[node] = bin
      forest.features.push(feature)
      forest.thresholds.push(cuts[feature]![bin] ?? 1e9)
    }
    for (let at = 0; at < count; at++) {
      let node = 0
      while (node < splits) node = 2 * node + 1 + +(bins[at * width + splitFeatures[node]!]! > splitBins[node]!)
      sums[at]! += leaves[node - splits]!
    }
  }
  return forest
}
