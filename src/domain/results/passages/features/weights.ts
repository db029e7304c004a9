// Written by bench/passages/fit.ts.
import type { Feature } from "./features.ts"

/** Each feature's weight in reference, in articles, and in other Chinese text. */
export const WEIGHTS: Record<Feature, readonly [number, number, number]> = {
  own: [0, 2.22, 2.19],
  name: [1.51, 0.73, 1.36],
  wholeName: [0.55, 0.07, 0.14],
  shown: [0.28, 0.08, 0.26],
  before: [0.51, 0.55, 0.59],
  near: [4.36, 2.17, 1.58],
  block: [3.75, 0.6, 0.97],
  section: [0.65, 0.1, 0],
  title: [0.75, 0.17, 0],
  page: [3.07, 0.82, 0],
  length: [-0.46, -0.34, -0.17],
  short: [-1.87, -0.85, -1.14],
  rank: [-1.11, -0.48, -1.14],
  depthInPage: [-0.2, -0.21, -0.42],
  depthInName: [-0.33, -0.28, -0.46],
  opensPage: [-0.63, 0.59, -0.25],
  opensBlock: [0.56, 0.32, 0.81],
  listed: [0.59, 0.73, 0.72],
  wantedCode: [3.39, 1.88, 1.88],
  wantedNumber: [2.39, 1.59, 1.01],
  question: [-1.1, -1.12, -1.87],
  afterQuestion: [0.1, 0.34, 0.73],
  echo: [-0.85, -0.61, -0.63],
  proper: [-0.27, 0.71, 0.04],
  agreement: [0.58, 0.17, 0.2],
  agreedProper: [-0.67, 0.43, 0.76],
}
