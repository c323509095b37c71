// Paints the latent plane, and reads out the row under the pointer. It needs decoder.js and Plotly,
// and no server: the app's components and the stand-alone HTML files share it.

const PAINT_BUDGET = 8e7 // multiplications for one painting: a larger decoder gets a coarser grid
const [FEWEST_CELLS, MOST_CELLS] = [2_500, 25_000]
const PAINT_MARGIN = 0.08 // of the view, on each side
const [PALEST, STRONGEST] = [0.06, 0.34] // opacities

class PaintedPlane {
  // `plot` is the element that Plotly draws in. The readout is put after it.
  constructor(plot, decoder) {
    Object.assign(this, { plot, decoder, images: [], life: new AbortController() })
    this.readout = new Readout(plot, decoder)
    const { signal } = this.life
    for (const name of ["pointermove", "pointerdown"]) plot.addEventListener(name, (event) => this.point(event), { signal })
    plot.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.rest(), { signal })
  }

  // As `draw`, for a figure of charts/plane.py. The last painting stays until the next is ready.
  async draw(figure, theme, config) {
    const isFirst = !this.figure
    this.figure = figure
    this.readout.highlight(figure.paint?.column)
    if (!this.isPointing) this.rest()
    await draw(this.plot, { ...figure, layout: { ...figure.layout, images: this.images } }, theme, config)
    if (this.plot.released) return
    if (isFirst) this.plot.on("plotly_relayout", (change) => "images" in change || this.repaint())
    await this.repaint()
  }

  repaint() {
    if (this.life.signal.aborted || this.plot.released) return
    const { paint } = this.figure
    const view = [this.plot.layout.xaxis.range, this.plot.layout.yaxis.range]
    const wanted = JSON.stringify(paint)
    if (wanted === this.painted && view.every((range, axis) => suits(this.area[axis], range))) return
    this.painted = wanted
    this.area = view.map(([low, high]) => [low - PAINT_MARGIN * (high - low), high + PAINT_MARGIN * (high - low)])
    this.images = paint ? [painting(this.decoder, paint, this.area)] : []
    return (this.plot.drawing = Plotly.relayout(this.plot, { images: this.images }))
  }

  point({ clientX, clientY }) {
    const box = this.plot.querySelector(".nsewdrag")?.getBoundingClientRect()
    if (!box || !this.figure) return
    const shares = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height]
    if (shares.some((share) => share < 0 || share > 1)) return this.rest()
    const { xaxis, yaxis } = this.plot.layout
    this.isPointing = true
    this.readout.show([along(xaxis.range, shares[0]), along(yaxis.range, shares[1])], "Under the pointer")
  }

  rest() {
    this.isPointing = false
    this.readout.show(this.figure?.rest ?? [0, 0], "Point anywhere on the plane")
  }

  remove() {
    this.life.abort()
    this.readout.element.remove()
  }
}

// The decoded row, as a list of names and values.
class Readout {
  constructor(plot, decoder) {
    const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties))
    this.decoder = decoder
    this.element = plot.insertAdjacentElement("afterend", document.createElement("section"))
    Object.assign(this.element, { className: "readout", ariaLabel: "The decoded row" })
    this.hint = add(this.element, "small")
    this.title = add(this.element, "strong")
    const list = add(this.element, "dl")
    this.lines = decoder.columns.map(({ name }) => {
      const line = add(list, "div")
      add(line, "dt", { textContent: name, title: name })
      return { name, line, value: add(line, "dd"), chance: add(line, "small") }
    })
  }

  highlight(column) {
    for (const { name, line } of this.lines) line.classList.toggle("painted", name === column)
  }

  show(z, hint) {
    this.hint.textContent = hint
    this.title.textContent = `z = (${z.map((each) => each.toFixed(2)).join(", ")}) decodes to`
    this.decoder.row(z).forEach(({ position, chances }, at) => {
      const { value, chance } = this.lines[at]
      value.textContent = this.decoder.columns[at].texts[position] || "(blank)"
      chance.textContent = chances ? `${Math.round(100 * chances[position])}%` : ""
    })
  }
}

// One of a layout's `images`: each place in the colour of its decoded cell.
function painting(decoder, paint, [across, up]) {
  const column = decoder.columns.find(({ name }) => name === paint.column)
  const cells = Math.min(Math.max(PAINT_BUDGET / decoder.cost(column), FEWEST_CELLS), MOST_CELLS)
  const [sizex, sizey] = [across[1] - across[0], up[1] - up[0]]
  const [width, height] = [sizex / sizey, sizey / sizex].map((shape) => Math.ceil(Math.sqrt(cells * shape)))
  const pixels = new ImageData(width, height)
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const z = [along(across, (x + 0.5) / width), along(up, 1 - (y + 0.5) / height)]
      const cell = decoder.cell(column, decoder.hidden(z))
      const colour = paint.colours[cell.position]
      if (colour) pixels.data.set([...colour, 255 * along([PALEST, STRONGEST], lead(cell))], 4 * (y * width + x))
    }
  }
  const canvas = Object.assign(document.createElement("canvas"), { width, height })
  canvas.getContext("2d").putImageData(pixels, 0, 0)
  const place = { xref: "x", yref: "y", x: across[0], y: up[1], sizex, sizey }
  return { source: canvas.toDataURL(), ...place, sizing: "stretch", layer: "below" }
}

// From 0, where two levels are equally likely, to 1. So the borders between levels are pale.
function lead({ position, chances }) {
  if (!chances) return 1
  return 1 - chances.reduce((second, chance, at) => (at === position ? second : Math.max(second, chance)), 0) / chances[position]
}

// Whether a painted range covers the range in view, and is not much coarser than it could be.
function suits([from, to], [low, high]) {
  return from <= low && high <= to && to - from < 1.5 * (high - low)
}

function along([low, high], share) {
  return low + share * (high - low)
}
