// Chinese and Japanese have no spaces, so each two characters stand for a word.
const TERM = /(?=([\u3040-\u9fff]{2}))|([\uac00-\ud7af]{2}|(?:(?![\u3040-\ud7af])[\p{L}\p{M}]){5})[^\s\u3040-\u9fff]*/gu

/** Makes a function that says whether a text shares a long word's start with the title. */
export const topicOf = (title: string): ((text: string) => boolean) => {
  const terms = Array.from(title.slice(0, 120).matchAll(TERM), ([, pair, stem]) => pair ?? stem)
  const anyTerm = new RegExp(terms.join("|") || "(?!)", "i")
  return (text) => anyTerm.test(text)
}
