// The map's half in the browser. It reports what the visitor does, and draws what mapview.py answers.

const TOOLS = { Pan: "pan", Lasso: "lasso", Box: "select" }
const SETTLE_MS = 200 // a zoom is reported once the wheel has rested this long

class LatentMap {
  constructor(parent) {
    Object.assign(this, { plot: plotIn(parent), tool: "pan", actions: [], number: 0 })
    Object.assign(this.plot, { className: "latent-map", frame: parent }) // the tools fill the screen with it
    this.toolbar = this.plot.insertAdjacentElement("beforebegin", document.createElement("div"))
    this.toolbar.className = "map-tools"
    for (const [label, tool] of Object.entries(TOOLS)) {
      const hint = tool === "pan" ? "Drag to move, scroll to zoom" : "Drag to select; with Shift, to add"
      this.button(label, hint, () => this.redraw({ tool })).dataset.tool = tool
    }
    this.button("+", "Zoom in", () => this.zoom(0.5)).dataset.flat = ""
    this.button("−", "Zoom out", () => this.zoom(2)).dataset.flat = ""
    this.button("Whole map", "Undo the zoom", () => this.send(this.flat ? { window: null } : { camera: (this.camera = null) }))
  }

  button(textContent, title, onclick) {
    return this.toolbar.appendChild(Object.assign(document.createElement("button"), { textContent, title, onclick }))
  }

  get flat() {
    return !this.figure.layout.scene
  }

  // An answer is drawn only if it knows all that the visitor has done, or it would undo some of it.
  async update(data = this.data) {
    this.data = data
    await Promise.all([loadPlotly(), data.decoder && weightsNamed(data.decoder).steps])
    if (data === this.data) await planeIn(this.plot, data.decoder)
    if (this.plot.released) return
    this.actions = this.actions.filter((action) => action.number > data.answered)
    if (data !== this.data || this.actions.length || this.pressed || this.timer) return
    const theme = themeOf(this.plot)
    const wanted = JSON.stringify([theme, data.camera, data.decoder]) + data.figure
    if (wanted !== this.drawn) {
      const figure = themed(data.figure, theme)
      delete figure.layout.height // the style sheet fits it to the window
      delete figure.layout.uirevision // the server keeps the zoom
      if (figure.layout.scene && data.camera) figure.layout.scene.camera = structuredClone(data.camera)
      await this.redraw({ figure, theme, drawn: wanted, map: data.map, camera: data.camera })
    }
    this.plot.removeAttribute("aria-busy")
    const pixels = [this.plot.clientWidth, this.plot.clientHeight]
    if (pixels.some((size, axis) => size > 100 && Math.abs(size / data.pixels[axis] - 1) > 0.15)) this.send({ pixels })
  }

  async redraw(changes) {
    const isFirst = !this.figure
    Object.assign(this, changes)
    if (!this.data.selects) this.tool = "pan"
    this.figure.layout.dragmode = this.flat ? this.tool : "turntable"
    for (const button of this.toolbar.children) {
      button.hidden = ("tool" in button.dataset && !(this.flat && this.data.selects)) || ("flat" in button.dataset && !this.flat)
      if (button.dataset.tool) button.ariaPressed = button.dataset.tool === this.tool
    }
    const drawing = [this.figure, this.theme, { scrollZoom: true, doubleClick: false }]
    await (this.plot.plane ? this.plot.plane.draw(...drawing) : draw(this.plot, ...drawing))
    if (isFirst && !this.plot.released) this.listen()
  }

  send(action) {
    this.number = Math.max(this.number + 1, this.data.answered + 1)
    this.actions.push({ ...action, number: this.number, map: this.map })
    this.plot.ariaBusy = true
    this.report([...this.actions])
  }

  listen() {
    const { plot } = this
    const rowOf = (event) => event.points.find((point) => point.customdata !== undefined)?.customdata
    const choose = (row) => row !== undefined && this.send({ row })
    plot.on("plotly_click", (event) => this.flat && choose(rowOf(event)))
    plot.on("plotly_hover", (event) => (this.hovered = rowOf(event)))
    plot.on("plotly_unhover", () => (this.hovered = undefined))
    plot.on("plotly_selected", (event) => (event?.lassoPoints || event?.range) && this.select(event))
    plot.on("plotly_relayout", (change) => /range|camera/.test(Object.keys(change)) && this.moved(change))
    plot.on("plotly_restyle", () => {
      this.send({ hidden: plot.data.filter((trace) => trace.visible === "legendonly").map((trace) => trace.meta) })
    })
    plot.addEventListener("wheel", (event) => event.target.closest(".legend") || this.moved({}), { capture: true, passive: true })

    const press = (down) => {
      const row = this.hovered
      Object.assign(this, { pressed: true, adding: down.shiftKey })
      const lifted = new AbortController()
      const lift = (up) => {
        lifted.abort()
        const isClick = Math.hypot(up.x - down.x, up.y - down.y) < 4
        // In 3-D, Plotly takes the start of every turn for a click.
        if (!this.flat && isClick) choose(row)
        this.pressed = false
        // Once Plotly has said what the gesture was.
        setTimeout(() => {
          // It ignores the pointer during a drag, and would show the tooltip from before at every redraw.
          if (!isClick) down.target.dispatchEvent(new MouseEvent("mouseout"))
          this.update()
        }, 50)
      }
      for (const name of ["pointerup", "pointercancel"]) addEventListener(name, lift, { signal: lifted.signal })
    }
    plot.addEventListener("pointerdown", press, { capture: true })
  }

  moved(change) {
    this.camera = change["scene.camera"] ?? this.camera
    this.plot.ariaBusy = true
    clearTimeout(this.timer)
    this.timer = setTimeout(() => {
      const { xaxis, yaxis } = this.plot.layout
      this.timer = this.drawn = null
      this.send(this.flat ? { window: [...xaxis.range, ...yaxis.range] } : { camera: this.camera })
    }, SETTLE_MS)
  }

  zoom(factor) {
    const scaled = ({ range: [low, high] }) => [-1, 1].map((side) => (low + high + side * factor * (high - low)) / 2)
    const { xaxis, yaxis } = this.plot.layout
    Plotly.relayout(this.plot, { "xaxis.range": scaled(xaxis), "yaxis.range": scaled(yaxis) })
  }

  // Plotly knows only the points that are drawn, so the server is sent the outline.
  select({ lassoPoints, range }) {
    const corners = (ends, order) => order.map((end) => ends[end])
    const { x, y } = lassoPoints ?? { x: corners(range.x, [0, 1, 1, 0]), y: corners(range.y, [0, 0, 1, 1]) }
    this.drawn = null // the answer replaces Plotly's own outline and dimming
    this.send({ outline: x.map((across, corner) => [across, y[corner]]), add: this.adding })
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const map = (parentElement.map ??= new LatentMap(parentElement))
  map.report = (actions) => setStateValue("actions", actions)
  map.update(data)
  return () => {
    clearTimeout(map.timer)
    map.toolbar.remove()
    map.plot.plane?.remove()
    delete parentElement.map
    release(parentElement)
  }
}
