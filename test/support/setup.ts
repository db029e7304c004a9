import "./offline.mjs"

// After `npm ci --ignore-scripts` the pinned Node is missing, and everything would silently run on the system's.
if (Number.parseInt(process.versions.node) < 24) {
  throw new Error(`The tests need Node 24, not ${process.version}. Run "npm rebuild node", then "npm test".`)
}
