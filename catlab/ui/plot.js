// What every component that draws with Plotly needs. See plot.py.

// Load plotly.js, once for the whole tab.
function loadPlotly() {
  return (window.catlabPlotly ??= fetchPlotly())
}

// Streamlit gives the file no lifetime, so the browser has to be told to trust its copy.
async function fetchPlotly() {
  const { body } = await fetch(PLOTLY_ADDRESS, { cache: "force-cache" })
  const script = new Response(body.pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": "text/javascript" } })
  const src = URL.createObjectURL(await script.blob())
  await new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })))
}

function themeOf(element) {
  const style = getComputedStyle(element)
  const value = (name) => style.getPropertyValue(`--st-${name}`).trim()
  return { ink: value("text-color"), paper: value("background-color"), font: value("font") }
}

// The element to draw in. It is made once, and follows the size of its column.
function plotIn(parent) {
  if (!parent.plot) {
    const plot = (parent.plot = parent.appendChild(document.createElement("div")))
    plot.observer = new ResizeObserver(() => plot.layout && plot.offsetParent && Plotly.Plots.resize(plot))
    plot.observer.observe(plot)
  }
  return parent.plot
}

// Give back the plot's WebGL contexts, of which a browser has few. Plotly draws in steps, which fail
// on a purged plot, so the purge waits for the last drawing and for whatever that has set off.
function release(parent) {
  const { plot } = parent
  if (!plot) return
  delete parent.plot
  plot.released = true
  plot.observer.disconnect()
  plot.remove()
  Promise.allSettled([plot.drawing]).then(() => setTimeout(() => window.Plotly?.purge(plot)))
}
