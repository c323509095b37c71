// A latent plane that is only looked and pointed at.

export default function ({ data, parentElement }) {
  const plot = plotIn(parentElement)
  loadPlotly().then(async () => {
    const plane = await planeIn(plot, data.decoder)
    if (plot.released) return
    const theme = themeOf(plot)
    const wanted = JSON.stringify([theme, data.decoder]) + data.figure
    if (plot.drawn === wanted) return
    plot.drawn = wanted
    const figure = themed(data.figure, theme)
    parentElement.style.setProperty("--plane-height", `${figure.layout.height}px`)
    plane.draw(figure, theme)
  })
  return () => {
    plot.plane?.remove()
    release(parentElement)
  }
}
