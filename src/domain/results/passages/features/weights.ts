// Written by bench/passages/fit.ts.
import type { Feature } from "./features.ts"

/** Each feature's weight in reference, in articles, and in other Chinese text. */
export const WEIGHTS: Record<Feature, readonly [number, number, number]> = {
  own: [0, 2.31, 2.2],
  name: [1.25, 0.62, 1.28],
  wholeName: [0.75, 0.25, 0.28],
  shown: [0.28, 0.13, 0.3],
  before: [0.48, 0.28, 0.52],
  near: [4.35, 2.15, 1.57],
  block: [3.73, 0.71, 0.99],
  section: [0.67, 0.03, 0],
  title: [0.71, 0.15, 0],
  page: [3.01, 0.76, 0],
  length: [-0.36, -0.35, -0.16],
  short: [-1.48, -0.66, -1.07],
  rank: [-1.09, -0.57, -1.14],
  depthInPage: [-0.19, -0.21, -0.42],
  depthInName: [-0.32, -0.32, -0.46],
  opensPage: [-0.63, 0.65, -0.25],
  opensBlock: [0.56, 0.27, 0.81],
  listed: [0.57, 0.35, 0.71],
  wantedCode: [3.31, 1.84, 1.84],
  wantedNumber: [2.41, 1.48, 1],
  question: [-0.65, -0.87, -1.81],
  afterQuestion: [0.1, 0.39, 0.73],
  echo: [-1.06, -0.68, -0.7],
  proper: [-0.36, 0.78, 0.03],
  agreement: [0.56, 0.17, 0.2],
  agreedProper: [-0.47, 0.5, 0.76],
}
