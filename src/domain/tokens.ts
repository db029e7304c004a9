const costOf = (code: number): number => (code < 0x2e80 ? 0.22 : 0.8)

/** A cheap estimate of the tokens a model would count in `text`. */
export function estimateTokens(text: string): number {
  let cost = 0
  for (let at = 0; at < text.length; at++) cost += costOf(text.charCodeAt(at))
  return Math.ceil(cost)
}

/** Where a slice of `text` from `offset` should end to fit `maxTokens`. */
export function pageEnd(text: string, offset: number, maxTokens: number): number {
  let end = offset
  for (let cost = 0; end < text.length; end++) {
    cost += costOf(text.charCodeAt(end))
    if (cost > maxTokens && end > offset) break
  }
  if (end >= text.length) return text.length
  const line = text.slice(offset, end).lastIndexOf("\n") + 1
  if (line > (end - offset) * 0.7) return offset + line
  if ((text.charCodeAt(end) & 0xfc00) !== 0xdc00) return end
  return end - 1 > offset ? end - 1 : end + 1
}
