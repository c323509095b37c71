// What every component that draws with Plotly needs. See plot.py.

// Load plotly.js, once for the whole tab.
function loadPlotly() {
  return (window.catlabPlotly ??= fetchPlotly())
}

// It tries until it has the script. The first try trusts the browser's copy, as the address changes with the content.
async function fetchPlotly() {
  for (let failures = 0; ; failures++) {
    try {
      await runZipped(await fetch(PLOTLY_ADDRESS, { cache: failures ? "reload" : "force-cache" }))
      return showBanner("no-plotly", "")
    } catch {
      showBanner("no-plotly", "The script that draws the charts could not be loaded. Trying again…")
      await new Promise((wake) => setTimeout(wake, 1000 * Math.min(2 ** failures, 10)))
    }
  }
}

async function runZipped({ ok, status, body }) {
  if (!ok) throw new Error(`HTTP ${status}`)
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
