export interface PdfOptions {
  readonly font?: string
  readonly trailer?: string
  /** The name of a filter that the pages' streams are already encoded with. */
  readonly filter?: string
}

/** A line of text in a page's stream. */
export const line = (text: string, y: number, size = 10, x = 72): string =>
  `BT /F ${size} Tf ${x} ${y} Td (${text}) Tj ET\n`

/** A PDF with one page for each stream. */
export const pdfOf = (
  streams: ReadonlyArray<string | Buffer>,
  { font, trailer = "", filter }: PdfOptions = {},
): Uint8Array => {
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${streams.length} /Kids [${streams.map((_, at) => `${4 + 2 * at} 0 R`).join(" ")}] >>`,
    font ?? "<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>",
    ...streams.flatMap((stream, at) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> /Contents ${5 + 2 * at} 0 R >>`,
      `<< /Length ${stream.length} ${filter ? `/Filter /${filter}` : ""} >>\nstream\n${stream.toString("latin1")}\nendstream`,
    ]),
  ]
  let file = "%PDF-1.4\n"
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`
  objects.forEach((object, at) => {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`
    file += `${at + 1} 0 obj\n${object}\nendobj\n`
  })
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF`
  return Buffer.from(file + table + end, "latin1")
}
