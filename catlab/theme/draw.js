// Drawing a figure in a theme. The app's components and the stand-alone HTML files share this.

const GRID = "rgba(134, 140, 150, 0.22)"
// Plotly's own toolbar can send a chart, rows and all, to a cloud service. Only these are allowed.
const BUTTONS = {
  flat: ["pan2d", "zoom2d", "zoomIn2d", "zoomOut2d", "resetScale2d"],
  spatial: ["pan3d", "tableRotation", "zoom3d", "resetCameraDefault3d"],
}
// A saved picture is at least 1920 × 1080. Its font is one that any computer has, or the labels would not fit.
const SLIDE = { width: 800, height: 450, scale: 2.4, font: "Arial, Helvetica, sans-serif", shapes: 20_000 }

function template({ ink, paper, font }, size = 13) {
  const axis = { gridcolor: GRID, linecolor: GRID, zeroline: false, automargin: true, title: { standoff: 8 } }
  const wall = { gridcolor: GRID, showbackground: false, zeroline: false }
  return {
    layout: {
      font: { color: ink, family: font, size },
      paper_bgcolor: paper,
      plot_bgcolor: paper,
      margin: { l: 8, r: 12, t: 8, b: 8 },
      xaxis: axis,
      yaxis: axis,
      scene: { xaxis: wall, yaxis: wall, zaxis: wall },
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", bgcolor: "rgba(0, 0, 0, 0)" },
      hoverlabel: { bgcolor: paper, font: { color: ink, family: font }, namelength: -1 },
      modebar: { bgcolor: "rgba(0, 0, 0, 0)", color: "#868C96", activecolor: ink },
    },
  }
}

// Parse the output of figures.to_json, with the theme's colours in place of INK and PAPER.
function themed(json, theme) {
  const colours = new Map([["#000001", theme.ink], ["#fffffe", theme.paper]])
  const paint = (key, value) => (key.endsWith("color") && colours.get(value)) || value
  const figure = JSON.parse(json, paint)
  if (figure?.hover) addHoverTexts(figure.data, figure.hover)
  return figure
}

// From map_text.hover_facts. Plotly would read tags in a user's text.
function addHoverTexts(traces, { rows, names, lines }) {
  const plain = (text) => text.replace(/[&<>$]/g, (sign) => `&#${sign.charCodeAt(0)};`)
  const written = lines.map(({ title, values }) =>
    values.map((value) => `<br>${plain(title)}: ${value === null ? "<i>no value</i>" : plain(value)}`),
  )
  const textAt = (at) => `<b>${plain(names[at])}</b>` + lines.map(({ picks }, line) => written[line][picks[at]]).join("")
  const texts = new Map(rows.map((row, at) => [row, textAt(at)]))
  for (const trace of traces) if (trace.customdata) trace.text = trace.customdata.map((row) => texts.get(row))
}

// Plotly.react changes only what differs, so nothing flickers and the zoom stays.
function draw(element, figure, theme, config = {}) {
  const { data, layout } = figure.data.some(needsWebGL) && !hasWebGL() ? withoutWebGL(figure) : figure
  element.saving ??= addSaveButtons(element)
  element.theme = theme
  if (layout.height) element.style.height = `${layout.height}px` // after a resize, Plotly knows only this
  const quiet = { displayModeBar: false, displaylogo: false, showTips: false, responsive: true }
  const modeBarButtons = [[...(layout.scene ? BUTTONS.spatial : BUTTONS.flat)]] // a copy, which Plotly changes
  element.drawing = Plotly.react(element, data, { ...layout, template: template(theme) }, { ...quiet, ...config, modeBarButtons })
  return element.drawing
}

function needsWebGL({ type }) {
  return type === "scattergl" || type === "scatter3d"
}

// A remote desktop or a locked-down machine may have none.
function hasWebGL() {
  if (window.catlabWebGL === undefined) {
    const context = document.createElement("canvas").getContext("webgl")
    context?.getExtension("WEBGL_lose_context")?.loseContext() // a browser has only a few
    window.catlabWebGL = Boolean(context)
  }
  return window.catlabWebGL
}

// The same points as SVG, which is slower. Of three dimensions, the first two are drawn.
function withoutWebGL({ data, layout: { scene, ...layout } }) {
  const flat = data.map((trace) => (needsWebGL(trace) ? { ...trace, type: "scatter" } : trace))
  if (!scene) return { data: flat, layout }
  const axis = ({ title }) => ({ title, showticklabels: false, fixedrange: true })
  const text = "This browser has no WebGL, so the third axis is left out."
  const note = { text, xref: "paper", yref: "paper", x: 0, y: 1, showarrow: false }
  const annotations = [...(scene.annotations ?? []), note]
  return { data: flat, layout: { ...layout, xaxis: axis(scene.xaxis), yaxis: axis(scene.yaxis), dragmode: false, annotations } }
}

// Under every chart, in a margin of their own.
function addSaveButtons(plot) {
  Object.assign(plot.style, { position: "relative", marginBottom: "24px" })
  const row = plot.appendChild(saveButtons((format) => savePicture(plot, format), () => fillScreen(plot.frame ?? plot, plot.theme)))
  Object.assign(row.style, { position: "absolute", top: "100%", right: 0 })
  return row
}

// The chart follows its element's size, so nothing else has to change. Escape leaves again.
function fillScreen(element, { paper }) {
  element.style.background = paper
  return document.fullscreenElement ? document.exitFullscreen() : element.requestFullscreen()
}

function saveButtons(save, enlarge) {
  const row = Object.assign(document.createElement("div"), { className: "save-chart" })
  row.style.cssText = "display: flex; font-size: 12px; opacity: 0.7"
  const add = (textContent, title, onclick) => {
    const button = row.appendChild(Object.assign(document.createElement("button"), { textContent, title, ariaLabel: title, onclick }))
    button.style.cssText = "height: 24px; padding: 0 6px; border: 0; background: none; color: inherit; font: inherit; cursor: pointer"
  }
  if (document.fullscreenEnabled) add("Full screen", "Fill the screen", enlarge)
  for (const format of ["PNG", "SVG"]) add(`↓ ${format}`, `Save this chart as ${format}`, () => save(format.toLowerCase()))
  return row
}

// The chart as it stands, zoom and theme included, but laid out afresh for a slide: it has the same
// size on a phone as on a wide screen, larger letters, and the title that the page gave it in words.
function savePicture(plot, format) {
  const { title, file } = plot.layout.meta ?? {}
  const height = Math.max(SLIDE.height, (plot.layout.height ?? plot.clientHeight) + (title ? 60 : 0))
  const width = Math.min(Math.max(SLIDE.width, 1.5 * height), 1.4 * SLIDE.width)
  const size = Math.min(Math.round(height / 30), 18)
  const look = template({ ...plot.theme, font: SLIDE.font }, size)
  look.layout.margin = { l: 24, r: 32, t: 24, b: 24 }
  const layout = { ...plot.layout, template: look }
  if (title) {
    const place = { x: 0.02, xref: "container", y: 1, yref: "container", yanchor: "top", automargin: true, pad: { t: 16, b: 8 } }
    layout.title = { text: title, font: { size: Math.min(1.3 * size, (1.8 * width) / title.length), weight: "bold" }, ...place }
  }
  // WebGL's points would be one bitmap inside the SVG.
  const points = plot.data.reduce((sum, { x }) => sum + parseInt(x?.length ?? x?.shape ?? 0), 0)
  const asShapes = (trace) => (trace.type === "scattergl" && points <= SLIDE.shapes ? { ...trace, type: "scatter" } : trace)
  const name = title ?? layout.yaxis?.title?.text ?? layout.xaxis?.title?.text ?? "chart"
  const filename = file ?? name.toLowerCase().replace(/&#?\w+;|<.*?>/g, " ").match(/[\p{L}\p{N}]+/gu)?.join("_").slice(0, 80)
  return Plotly.downloadImage({ data: plot.data.map(asShapes), layout }, { format, width, height, scale: SLIDE.scale, filename })
}
