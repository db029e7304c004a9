// Written by bench/passages/fit.ts.
import type { Feature } from "./features.ts"

/** Each feature's weight in reference, in articles, and in other Chinese text. */
export const WEIGHTS: Record<Feature, readonly [number, number, number]> = {
  own: [0, 2.21, 2.12],
  name: [1.46, 0.72, 1.37],
  wholeName: [0.56, 0.08, 0.15],
  shown: [0.29, 0.08, 0.28],
  before: [0.52, 0.55, 0.59],
  near: [4.33, 2.17, 1.61],
  block: [3.77, 0.61, 1.02],
  section: [0.73, 0.1, 0],
  title: [0.74, 0.17, 0],
  page: [3.03, 0.81, 0],
  length: [-0.47, -0.34, -0.16],
  short: [-1.89, -0.86, -1.14],
  rank: [-1.1, -0.48, -1.13],
  depthInPage: [-0.18, -0.21, -0.42],
  depthInName: [-0.32, -0.28, -0.46],
  opensPage: [-0.5, 0.6, -0.26],
  opensBlock: [0.54, 0.32, 0.84],
  listed: [0.61, 0.73, 0.71],
  wantedCode: [3.44, 1.91, 1.91],
  wantedNumber: [2.42, 1.59, 1],
  question: [-1.1, -1.11, -1.86],
  afterQuestion: [0.09, 0.32, 0.7],
  echo: [-0.84, -0.59, -0.6],
  proper: [-0.28, 0.71, 0.05],
  agreement: [0.58, 0.17, 0.21],
  agreedProper: [-0.72, 0.43, 0.75],
}
