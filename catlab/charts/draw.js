// Drawing a figure in a theme. The app's components and the stand-alone HTML files share this.

const GRID = "rgba(134, 140, 150, 0.22)"
// Plotly's own toolbar can send a chart, rows and all, to a cloud service. Only these are allowed.
const BUTTONS = {
  flat: ["toImage", "pan2d", "zoom2d", "zoomIn2d", "zoomOut2d", "resetScale2d"],
  spatial: ["toImage", "pan3d", "tableRotation", "zoom3d", "resetCameraDefault3d"],
}

function template({ ink, paper, font }) {
  const axis = { gridcolor: GRID, linecolor: GRID, zeroline: false, automargin: true, title: { standoff: 8 } }
  const wall = { gridcolor: GRID, showbackground: false, zeroline: false }
  return {
    layout: {
      font: { color: ink, family: font, size: 13 },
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
function draw(element, { data, layout }, theme, config = {}) {
  const quiet = { displayModeBar: false, displaylogo: false, showTips: false, responsive: true }
  const modeBarButtons = [[...(layout.scene ? BUTTONS.spatial : BUTTONS.flat)]] // a copy, which Plotly changes
  element.drawing = Plotly.react(element, data, { ...layout, template: template(theme) }, { ...quiet, ...config, modeBarButtons })
  return element.drawing
}
