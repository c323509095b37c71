// One moment of a training run as SVG: the latent plane, beside the loss curves. See player.js.
//
// A `moment` has the epoch, the rows' places and σ, how far the axes reach, and what is pointed at.

const FAINT = "rgba(134, 140, 150, 0.2)"
const FIRM = "rgba(134, 140, 150, 0.75)"
const SIDE_BY_SIDE = 600 // pixels of width; with fewer, the curves go under the plane
const LINE = 22 // the height of a line of text

const escaped = (text) => String(text).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`)
const short = (number) => (Math.abs(number) < 1e4 ? String(+number.toPrecision(4)) : number.toExponential(1)).replace("-", "−")

function tag(name, attributes, inside = "") {
  const value = (each) => (typeof each === "number" ? +each.toFixed(2) : escaped(each))
  const written = Object.entries(attributes).map(([key, each]) => ` ${key}="${value(each)}"`)
  return `<${name}${written.join("")}>${inside}</${name}>`
}
const label = (x, y, text, more = {}) => tag("text", { x, y, ...more }, escaped(text))
const rule = (x1, y1, x2, y2, stroke, more = {}) => tag("line", { x1, y1, x2, y2, stroke, ...more })
const polyline = (points, more) =>
  tag("polyline", { points: points.map((each) => each.map((at) => at.toFixed(1))).join(" "), fill: "none", ...more })

// At most `count` round numbers from `low` to `high`.
function roundTicks(low, high, count) {
  const power = 10 ** Math.floor(Math.log10((high - low) / count))
  const step = power * [1, 2, 5, 10].find((each) => (high - low) / (each * power) <= count)
  const first = Math.ceil(low / step)
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step)
}

// Where everything goes. `measure` gives the width of a text.
function pictureLayout(scene, width, tallest, hasCurves, measure) {
  const legend = []
  let [x, y] = [0, 15]
  const place = (item, room) => {
    if (x && x + room > width) [x, y] = [0, y + LINE]
    legend.push({ ...item, x, y, room })
    x += room + 14
  }
  place({ title: scene.title }, 1.08 * measure(scene.title))
  if (scene.scale) place({ scale: scene.scale }, Math.min(300, width - 8))
  for (const entry of scene.legend) place(entry, 16 + measure(entry.label))
  const top = y + (scene.scale ? 26 : 12)

  const beside = width >= SIDE_BY_SIDE
  const side = Math.round(beside ? Math.min(0.6 * width - 46, tallest - top - 44) : width - 48)
  const plane = { x: 44, y: top, side }
  const bottom = top + side + 44
  const area = beside
    ? { x: plane.x + side + 62, y: top, height: side }
    : { x: plane.x, y: bottom + 8, height: 330 }
  const curves = hasCurves && { ...area, width: width - area.x - 12 }
  const height = curves && !beside ? area.y + area.height + 44 : bottom
  return { width, height, legend, plane, curves }
}

// From the latent space to pixels. A row beyond the axes is held at their edge.
function planeScale({ x, y, side }, reach) {
  const per = side / 2 / reach
  const held = (z) => Math.max(-reach, Math.min(reach, z))
  return { per, x: (z) => x + side / 2 + per * held(z), y: (z) => y + side / 2 - per * held(z) }
}

// Every row's dot, for a canvas or an SVG to draw. The grey ones come first, and so lie beneath.
function eachDot(scene, layout, moment, draw) {
  const { places, singled } = moment
  const to = planeScale(layout.plane, moment.reach)
  const radius = Math.max(2.2, Math.min(6, layout.plane.side / (30 + 4.4 * Math.sqrt(scene.names.length))))
  for (const isGrey of [true, false]) {
    for (let row = 0; 2 * row < places.length; row++) {
      if (scene.entries[row] < 0 !== isGrey) continue
      const opacity = singled === null ? (isGrey ? 0.35 : 0.82) : scene.entries[row] === singled ? 0.82 : 0.08
      draw(to.x(places[2 * row]), to.y(places[2 * row + 1]), radius, scene.paints[scene.painted[row]], opacity, row)
    }
  }
}

function legendPicture({ legend }, singled) {
  return legend.map(({ x, y, room, title, scale, entry, label: name, colour }) => {
    if (title !== undefined) return label(x, y, title, { "font-weight": 600 })
    if (scale) return scalePicture(x, y, room, scale)
    const dot = tag("circle", { cx: x + 6, cy: y - 5, r: 5.5, fill: colour })
    const opacity = singled === null || singled === entry ? 1 : 0.35
    return tag("g", { opacity }, dot + label(x + 16, y, name))
  })
}

function scalePicture(x, y, width, { colours, ticks }) {
  const step = width / colours.length
  const shades = colours.map((fill, at) => tag("rect", { x: x + at * step, y: y - 11, width: step + 0.6, height: 11, fill }))
  const middle = ticks.find(([rank]) => Math.abs(rank - 0.5) < 0.12)
  const texts = [[ticks[0], "start"], [middle, "middle"], [ticks.length > 1 && ticks.at(-1), "end"]]
    .filter(([tick]) => tick)
    .map(([[rank, text], anchor]) => label(x + rank * width, y + 15, text, { "text-anchor": anchor, "font-size": 13 }))
  return [...shades, ...texts].join("")
}

function planePicture(scene, { plane }, moment) {
  const { x, y, side } = plane
  const to = planeScale(plane, moment.reach)
  const small = { "font-size": 13, opacity: 0.75 }
  const parts = roundTicks(-moment.reach, moment.reach, 8).flatMap((z) => [
    rule(to.x(z), y, to.x(z), y + side, FAINT),
    rule(x, to.y(z), x + side, to.y(z), FAINT),
    label(to.x(z), y + side + 17, short(z), { ...small, "text-anchor": "middle" }),
    label(x - 6, to.y(z) + 4, short(z), { ...small, "text-anchor": "end" }),
  ])
  parts.push(tag("rect", { x, y, width: side, height: side, rx: 4, fill: "none", stroke: FIRM, "stroke-opacity": 0.5 }))
  const under = (text) => label(x + side / 2, y + side + 37, text, { "text-anchor": "middle" })
  if (scene.dimensions > 2) {
    const share = moment.places.length ? `: ${Math.round(100 * moment.explained)}% of the variance` : ""
    return [...parts, under(`PCA of ${scene.dimensions} dimensions${share}`)]
  }
  const ring = { cx: to.x(0), cy: to.y(0), fill: "rgba(134, 140, 150, 0.09)", stroke: FIRM, "stroke-dasharray": "5 4" }
  return [
    ...parts,
    ...[1, 2].map((sd) => tag("circle", { ...ring, r: sd * to.per, "stroke-width": 1.3 })),
    under("z0"),
    label(12, y + side / 2, "z1", { "text-anchor": "middle", transform: `rotate(-90 12 ${y + side / 2})` }),
  ]
}

// What lies over the dots: the epoch, some rows' σ, and the row that is pointed at, with its path.
function overlayPicture(scene, { plane }, moment, { ink, paper }) {
  const { places, sigma, pointed } = moment
  const to = planeScale(plane, moment.reach)
  const halo = { stroke: paper, "stroke-width": 4, "stroke-linejoin": "round", "paint-order": "stroke" }
  const centre = (row) => ({ cx: to.x(places[2 * row]), cy: to.y(places[2 * row + 1]) })
  const clouds = []
  for (let row = 0; 2 * row < sigma.length && sigma[2 * row]; row++) {
    const size = { rx: sigma[2 * row] * to.per, ry: sigma[2 * row + 1] * to.per }
    const tint = { fill: scene.paints[scene.painted[row]], "fill-opacity": 0.07 }
    clouds.push(tag("ellipse", { ...centre(row), ...size, ...tint, stroke: ink, "stroke-opacity": 0.55, "stroke-width": 1.2 }))
  }
  const box = { x: plane.x, y: plane.y, width: plane.side, height: plane.side }
  const parts = [
    tag("svg", { ...box, viewBox: Object.values(box).join(" ") }, clouds.join("")), // which clips them
    label(plane.x + 10, plane.y + 25, moment.heading, { ...halo, "font-size": 19, "font-weight": 600 }),
  ]
  const [keyX, keyY] = [plane.x + 10, plane.y + plane.side - 10]
  const key = (x, text, stroke, dashes) =>
    tag("circle", { cx: x + 6, cy: keyY - 4, r: 6, fill: paper, stroke, "stroke-width": 1.3, "stroke-dasharray": dashes }) +
    label(x + 17, keyY, text, { ...halo, "font-size": 13 })
  if (scene.dimensions === 2) parts.push(key(keyX, "prior: 1 and 2 sd", FIRM, "3 2"))
  if (clouds.length) parts.push(key(keyX + 132, `σ of ${clouds.length} rows`, ink, "none"))
  if (pointed === null) return parts

  const { cx, cy } = centre(pointed)
  const leftward = cx > plane.x + plane.side / 2
  const text = { ...halo, "stroke-width": 5, "text-anchor": leftward ? "end" : "start" }
  const [textX, textY] = [cx + (leftward ? -12 : 12), Math.max(cy - 6 - 18 * scene.facts.length, plane.y + 48)]
  return [
    ...parts,
    polyline(moment.path.map(([z0, z1]) => [to.x(z0), to.y(z1)]), { stroke: ink, "stroke-width": 1.5, "stroke-linejoin": "round" }),
    tag("circle", { cx, cy, r: 7, fill: scene.paints[scene.painted[pointed]], stroke: ink, "stroke-width": 2 }),
    label(textX, textY, scene.names[pointed], { ...text, "font-weight": 600 }),
    ...scene.facts.map(({ lines, picks }, at) => label(textX, textY + 18 * (at + 1), lines[picks[pointed]], text)),
  ]
}

// A curve's points up to an epoch, where it is cut between two of them.
function curveUntil(epochs, values, epoch) {
  const points = epochs.map((each, at) => [each, values[at]]).filter(([each]) => each <= epoch)
  const next = points.length
  if (!next || next === epochs.length) return points
  const share = (epoch - epochs[next - 1]) / (epochs[next] - epochs[next - 1])
  return [...points, [epoch, values[next - 1] + share * (values[next] - values[next - 1])]]
}

// Three charts on one axis of epochs, which ends at the `horizon`: the latest epoch shown so far.
function curvesPicture(scene, { curves: area }, moment, { epochs, curves, best }, { ink, paper }) {
  const titles = { loss: "Loss", reconstruction: "Reconstruction", kl: "KL" }
  const { x, width } = area
  const horizon = Math.max(moment.horizon, epochs[0] ?? 1)
  const toX = (epoch) => x + (width * epoch) / horizon
  const [pitch, bottom] = [(area.height + 12) / 3, area.y + area.height]
  const small = { "font-size": 13, opacity: 0.75 }

  const charts = Object.entries(titles).flatMap(([part, title], index) => {
    const [top, height] = [area.y + index * pitch + LINE, pitch - LINE - 12]
    const lines = [
      { values: curves[part] ?? [], stroke: scene.lines.training },
      { values: curves[`val_${part}`] ?? [], stroke: scene.lines.validation },
    ].map((line) => ({ ...line, all: curveUntil(epochs, line.values, horizon) }))
    const parts = [label(x, top - 8, title, { "font-weight": 600 }), rule(x, top + height, x + width, top + height, FIRM)]
    const shown = lines.flatMap(({ all }) => all.map(([, value]) => value))
    if (!shown.length) return parts

    const [least, most] = [Math.min(...shown), Math.max(...shown)]
    const margin = 0.06 * (most - least) || 0.5
    const [low, high] = [part === "kl" ? 0 : least - margin, most + margin]
    const toY = (value) => top + height * (1 - (value - low) / (high - low))
    const pixels = (points) => points.map(([epoch, value]) => [toX(epoch), toY(value)])
    for (const tick of roundTicks(low, high, 4))
      parts.push(rule(x, toY(tick), x + width, toY(tick), FAINT), label(x - 6, toY(tick) + 4, short(tick), { ...small, "text-anchor": "end" }))
    if (best !== null && best <= horizon) {
      parts.push(rule(toX(best), top, toX(best), top + height, FIRM, { "stroke-dasharray": "4 3" }))
      const late = best > horizon / 2
      if (!index) parts.push(label(toX(best) + (late ? -5 : 5), top + 14, "best epoch", { ...small, "text-anchor": late ? "end" : "start" }))
    }
    parts.push(rule(toX(moment.epoch), top, toX(moment.epoch), top + height, ink, { "stroke-opacity": 0.55 }))
    const figures = lines.map(({ values, stroke, all }) => {
      const past = curveUntil(epochs, values, moment.epoch)
      const pen = { stroke, "stroke-width": 2.4, "stroke-linejoin": "round" }
      parts.push(polyline(pixels(all), { ...pen, opacity: 0.25 }), polyline(pixels(past), pen))
      if (!past.length) return ""
      const [cx, cy] = pixels(past).at(-1)
      parts.push(tag("circle", { cx, cy, r: 4.5, fill: stroke, stroke: paper, "stroke-width": 1.5 }))
      return tag("tspan", { fill: stroke, dx: 6 }, " ●") + ` ${past.at(-1)[1].toFixed(2)}`
    })
    return [...parts, tag("text", { x: x + width, y: top - 8, "text-anchor": "end" }, figures.join(""))]
  })
  const key = Object.entries(scene.lines).map(([name, fill]) => tag("tspan", { fill, dx: 6 }, " ●") + ` ${name}`)
  return [
    ...charts,
    ...roundTicks(0, horizon, 5).map((epoch) => label(toX(epoch), bottom + 17, short(epoch), { ...small, "text-anchor": "middle" })),
    label(x, bottom + 37, "Epoch"),
    tag("text", { x: x + width, y: bottom + 37, "text-anchor": "end" }, key.join("")),
  ]
}

// What lies under the dots.
function underlayPicture(scene, layout, moment, run, theme) {
  const curves = layout.curves ? curvesPicture(scene, layout, moment, run, theme) : []
  return [...legendPicture(layout, moment.singled), ...planePicture(scene, layout, moment), ...curves]
}

function svgOf({ width, height }, { ink, font }, parts) {
  const style = { fill: ink, "font-family": font, "font-size": 15, style: "font-variant-numeric: tabular-nums" }
  return tag("svg", { xmlns: "http://www.w3.org/2000/svg", width, height, viewBox: `0 0 ${width} ${height}`, ...style }, parts.join(""))
}
