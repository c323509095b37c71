// The picture, sentences and figures of the frame that the sliders point at. See frames.py.

export default function ({ data, parentElement }) {
  const page = simulatePage()
  const box = (parentElement.box ??= parentElement.appendChild(element("div", "sim-picture")))
  if (!box.children.length) box.append(element("div"), element("div", "sim-rows"), element("div"), buttons(page))
  const [plotBox, rowsBox, words] = box.children
  const plot = plotIn(plotBox)
  const json = new TextDecoder().decode(data)
  if (box.json !== json) Object.assign(box, { json, book: JSON.parse(json) })
  const { frames, parts, pinnedCsv } = box.book

  page.redraw = () => {
    const indices = frames[page.at?.join()]
    box.ariaBusy = !indices
    page.isDrawn = false
    if (!indices) return page.tell?.()
    const theme = themeOf(plot)
    const frame = Object.fromEntries(Object.entries(indices).map(([name, i]) => [name, themed(parts[i], theme)]))
    if (frame.has_gaps) page.tell()
    page.csv = frame.csv + pinnedCsv
    words.replaceChildren(
      element("p", "sim-formula", frame.formula ?? ""),
      element("ul", "", ...frame.sentences.map((text) => element("li", "", text))),
      element("p", "sim-caption", frame.caption),
      element("table", "sim-scores", ...frame.table.map((row, i) => tableRow(row, i ? "td" : "th"))),
    )
    cancelAnimationFrame(box.drawing) // of moves that outrun the screen, only the last is drawn
    plotBox.hidden = Boolean(frame.rows)
    if (frame.rows) return showRows(rowsBox, frame.rows, page)
    rowsBox.replaceChildren()
    plotBox.style.height = `${frame.layout.height + 24}px` // with the buttons that save it
    box.drawing = requestAnimationFrame(() => {
      if (!window.Plotly) return
      draw(plot, { data: frame.data, layout: { ...frame.layout, shapes: frame.shapes } }, theme)
      page.isDrawn = true
    })
  }
  page.redraw()
  if (!window.Plotly) loadPlotly().then(() => page.redraw?.())
  return () => {
    cancelAnimationFrame(box.drawing)
    delete page.redraw
    release(plotBox)
  }
}

function tableRow(cells, tag) {
  return element("tr", "", ...cells.map((text) => element(tag, "", text)))
}

function buttons(page) {
  const status = Object.assign(element("span", "sim-caption"), { role: "status" })
  const download = element("button", "", "Figures as CSV")
  download.onclick = () => {
    const href = `data:text/csv,${encodeURIComponent("\uFEFF" + page.csv)}` // the mark tells Excel that it is UTF-8
    Object.assign(element("a"), { href, download: "simulation.csv" }).click()
  }
  // navigator.clipboard is absent over plain HTTP, which is how a classroom is often served.
  const copy = element("button", "", "Copy lesson link")
  copy.onclick = () => {
    const give = (event) => (event.clipboardData.setData("text/plain", page.link()), event.preventDefault())
    document.addEventListener("copy", give)
    const copied = document.execCommand("copy")
    document.removeEventListener("copy", give)
    status.textContent = copied ? "Copied, with nothing of your own data." : `Copy this: ${page.link()}`
  }
  copy.onblur = () => status.textContent.startsWith("Copied") && status.replaceChildren()
  return element("div", "sim-buttons", download, copy, status)
}
