// A figure that is only looked at.

export default function ({ data, parentElement }) {
  const plot = plotIn(parentElement)
  loadPlotly().then(() => {
    if (plot.released) return
    const theme = themeOf(plot)
    const wanted = JSON.stringify(theme) + data.figure
    if (plot.drawn !== wanted) draw(plot, themed(data.figure, theme), theme)
    plot.drawn = wanted
  })
  return () => release(parentElement)
}
