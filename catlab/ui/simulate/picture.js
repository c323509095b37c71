// The pictures, sentences and figures of the frame that the sliders point at. See frames.py.

export default function ({ data, parentElement }) {
  const page = simulatePage()
  const box = (parentElement.box ??= parentElement.appendChild(layOut(page)))
  const { plots, words, rows, figures } = box
  const json = new TextDecoder().decode(data)
  if (box.json !== json) Object.assign(box, { json, book: JSON.parse(json) })
  const { frames, parts, pinnedCsv } = box.book

  page.redraw = () => {
    const indices = frames[page.at?.join()]
    if (!indices) return
    const theme = themeOf(box)
    const part = (name) => (name in indices ? themed(parts[indices[name]], theme) : undefined)
    const isKnown = "scores" in indices || "rows" in indices // else models are yet to be fitted
    box.ariaBusy = !isKnown
    page.isDrawn = false
    if (!isKnown || part("has_gaps")) page.tell?.()
    if (!isKnown && !("errors" in indices)) return

    box.dataset.shows = "rows" in indices ? "rows" : "errors" in indices ? "both" : "scores"
    for (const [name, place] of Object.entries(words)) {
      const [first, ...rest] = part(`${name}_words`) ?? []
      if (first) place.replaceChildren(element("p", "sim-answer", first), ...rest.map((text) => element("p", "sim-caption", text)))
    }
    if (isKnown) showFigures(figures, part, pinnedCsv, page)
    cancelAnimationFrame(box.drawing) // of moves that outrun the screen, only the last is drawn
    if ("rows" in indices) return showRows(rows, part("rows"), page)
    rows.replaceChildren()
    box.drawing = requestAnimationFrame(() => {
      if (!window.Plotly) return
      for (const [name, place] of Object.entries(plots)) {
        const source = [parts[indices[name]], parts[indices[`${name}_marks`]], theme.ink].join()
        if (!(name in indices) || plotIn(place).source === source) continue
        const { data, layout } = part(name)
        draw(Object.assign(plotIn(place), { source }), { data, layout: { ...layout, ...part(`${name}_marks`) } }, theme)
      }
      page.isDrawn = isKnown
    })
  }
  page.redraw()
  if (!window.Plotly) loadPlotly().then(() => page.redraw?.())
  return () => {
    cancelAnimationFrame(box.drawing)
    delete page.redraw
    Object.values(plots).forEach(release)
  }
}

function layOut(page) {
  const div = (...rest) => element("div", ...rest)
  const plots = { scores: div("sim-plot"), means: div("sim-plot"), errors: div("sim-plot") }
  const words = { scores: div(), errors: div() }
  const [rows, figures] = [div("sim-rows"), div("sim-figures")]
  figures.append(element("details", "", element("summary", "", "All the figures"), div()), buttons(page))
  const ofShare = div("sim-of-share", plots.scores, words.scores)
  const ofSmoothing = div("sim-of-smoothing", div("sim-pair", plots.means, plots.errors), words.errors)
  return Object.assign(div("sim-picture", div("sim-halves", ofShare, ofSmoothing), rows, figures), { plots, words, rows, figures })
}

// A real column has no table.
function showFigures(figures, part, pinnedCsv, page) {
  const [table, details] = [part("table"), figures.firstChild]
  figures.hidden = !table
  if (!table) return
  page.csv = part("csv") + pinnedCsv
  if (pinnedCsv && pinnedCsv !== figures.pinnedCsv) details.open = true
  figures.pinnedCsv = pinnedCsv
  details.lastChild.replaceChildren(
    element("p", "sim-caption", part("caption")),
    element("table", "sim-scores", ...table.map((row, i) => tableRow(row, i ? "td" : "th"))),
  )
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
