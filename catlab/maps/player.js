// Plays a training run, live or as a replay, gliding from frame to frame.
//
// It needs only draw.js, player_picture.js, player.css and the data of player.py:
//
//   const player = new TrainingPlayer()
//   document.body.append(player.element)
//   player.show(scene, { ink, paper, font, accent })
//   player.feed(feed)   // and again, whenever there are new frames

const REPLAY_SECONDS = 7
const SLOWEST = 5 // frames a second in a replay
const FASTEST = 18 // and while catching up with a live run
const EASING_SECONDS = 0.25
const LEAST_REACH = 3.5 // the axes always hold the prior, so that a collapse looks like one
const MARGIN = 16 // round a saved picture
const ICONS = { Play: "M8 5v14l11-7z", Pause: "M6 5h4v14H6zm8 0h4v14h-4z" }

// Records of vae/history.py's `frame_type`.
function readFrames({ frames, rows, sigmaRows }) {
  const { buffer } = Uint8Array.from(atob(frames), (letter) => letter.charCodeAt(0))
  const floats = 3 + 2 * sigmaRows
  const size = 4 * floats + 4 * rows
  return Array.from({ length: buffer.byteLength / size }, (_, at) => {
    const [epoch, explained, unit, ...sigma] = new Float32Array(buffer, at * size, floats)
    const places = Float32Array.from(new Int16Array(buffer, at * size + 4 * floats, 2 * rows), (each) => each * unit)
    const distances = places.map(Math.abs).sort()
    const farthest = 1.1 * distances[Math.floor(0.998 * distances.length)] // but for a few outliers
    const reach = Math.max(LEAST_REACH, farthest)
    return { epoch, explained, sigma: sigma.slice(0, 2 * rows), places, reach }
  })
}

async function pngOf(src, scale) {
  const image = Object.assign(new Image(), { src })
  await image.decode()
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width * scale, height: image.height * scale })
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height)
  return canvas.toDataURL()
}

class TrainingPlayer {
  frames = []
  run = { live: true, best: null, epochs: [], curves: {} } // the last feed
  position = null // among the frames, with a fraction between two; null until it is decided
  playing = true
  speed = 0 // frames a second
  horizon = 0
  pointer = null
  calm = matchMedia("(prefers-reduced-motion: reduce)").matches

  constructor() {
    this.element = Object.assign(document.createElement("div"), { className: "player" })
    this.element.innerHTML = `
      <div class="player-stage" role="img"><div></div><canvas></canvas><div></div></div>
      <div class="player-controls">
        <button class="player-play"></button>
        <input type="range" min="0" step="1" aria-label="Moment of the training">
      </div>`
    ;[this.stage, this.controls] = this.element.children
    ;[this.under, this.canvas, this.over] = this.stage.children
    ;[this.button, this.slider] = this.controls.children

    this.controls.append(saveButtons((format) => this.save(format), () => fillScreen(this.element, this.theme)))

    this.button.onclick = () => (this.playing ? this.seek(this.position) : this.play())
    this.slider.oninput = () => this.seek(this.slider.valueAsNumber)
    this.stage.onpointermove = this.stage.onpointerdown = ({ clientX, clientY }) => {
      const box = this.stage.getBoundingClientRect()
      this.point([clientX - box.x, clientY - box.y])
    }
    this.stage.onpointerleave = ({ pointerType }) => pointerType === "touch" || this.point(null)
    new ResizeObserver(() => this.redraw()).observe(this.element)
  }

  show(scene, theme, file = "training") {
    Object.assign(this, { scene, theme, file })
    this.element.style.setProperty("--accent", theme.accent)
    this.stage.ariaLabel = `The rows in the latent space, coloured by ${scene.title}, and the loss curves`
    this.redraw()
  }

  // False if frames are missing before the first of these: ask for all from `frames.length` on.
  feed(run) {
    if (run.first > this.frames.length) return false
    const had = this.frames.length
    this.frames.push(...readFrames(run).slice(had - run.first))
    this.run = run
    if (this.frames.length > had) {
      const now = performance.now() / 1000
      this.wait = now - (this.fedAt ?? now) // how long the new frames may have to last
      this.fedAt = now
    }
    if (this.frames.length) this.position ??= this.last
    this.redraw()
    return true
  }

  // From the first frame, with the curves growing as they did.
  restart() {
    Object.assign(this, { position: 0, horizon: 0, speed: 0 })
    this.play()
  }

  play() {
    if (!this.run.live && this.position >= this.last) this.position = 0
    this.playing = true
    this.redraw()
  }

  seek(position) {
    Object.assign(this, { position: Math.min(position, this.last), playing: false })
    this.redraw()
  }

  point(pointer) {
    this.pointer = pointer
    this.redraw()
  }

  // The present moment, laid out afresh for a slide.
  async save(format) {
    const { scene, file } = this
    const theme = { ...this.theme, font: SLIDE.font }
    const layout = this.layoutFor(SLIDE.width, SLIDE.height, theme)
    const moment = { ...this.moment, singled: null }
    const dots = []
    eachDot(scene, layout, moment, (cx, cy, r, fill, opacity) => dots.push(tag("circle", { cx, cy, r, fill, opacity })))
    const parts = [...underlayPicture(scene, layout, moment, this.run, theme), ...dots, ...overlayPicture(scene, layout, moment, theme)]
    const sheet = { width: layout.width + 2 * MARGIN, height: layout.height + 2 * MARGIN }
    const framed = [tag("rect", { ...sheet, fill: theme.paper }), tag("g", { transform: `translate(${MARGIN} ${MARGIN})` }, parts.join(""))]
    const svg = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svgOf(sheet, theme, framed))}`
    const href = format === "png" ? await pngOf(svg, SLIDE.scale) : svg
    Object.assign(document.createElement("a"), { href, download: `${file}.${format}` }).click()
  }

  get last() {
    return Math.max(this.frames.length - 1, 0)
  }

  redraw() {
    this.stale = true
    this.schedule()
  }

  schedule() {
    this.request ??= requestAnimationFrame((now) => this.tick(now / 1000))
  }

  // Nothing runs while nothing moves, or while the player is off the page.
  tick(now) {
    this.request = null
    const seconds = Math.min(now - (this.tickedAt ?? now), 0.25)
    this.tickedAt = null
    if (!this.scene || !this.element.clientWidth) return
    this.advance(seconds)
    const at = this.calm ? Math.floor(this.position) : (this.position ?? 0)
    if (this.stale || at !== this.drawnAt) this.draw(at, seconds)
    Object.assign(this, { stale: !this.moment.settled, drawnAt: at })
    if (this.stale || (this.playing && this.position < this.last)) {
      this.tickedAt = now
      this.schedule()
    }
  }

  // Live, it stays a little behind the newest frame, so that it has somewhere to go until the next.
  advance(seconds) {
    if (!this.playing || !this.frames.length) return
    const behind = this.last - this.position
    const wanted = this.run.live
      ? Math.min(FASTEST, (behind + 0.3) / Math.max(0.7, 1.2 * this.wait))
      : Math.max(SLOWEST, this.last / REPLAY_SECONDS)
    const unhurried = SLOWEST + 0.35 * this.position // most happens in the first frames
    this.speed += (Math.min(wanted, unhurried) - this.speed) * Math.min(1, seconds / 0.2)
    this.position = Math.min(this.position + this.speed * seconds, this.last)
    if (!this.run.live && this.position === this.last) Object.assign(this, { playing: false, stale: true })
  }

  momentAt(at) {
    const { frames, scene } = this
    const idle = { singled: null, pointed: null }
    if (!frames.length) {
      const heading = this.run.live ? "Getting ready…" : ""
      return { ...idle, heading, epoch: 0, horizon: 0, places: [], sigma: [], reach: LEAST_REACH }
    }
    const [from, to, share] = [frames[Math.floor(at)], frames[Math.ceil(at)], at % 1]
    const mix = (one, other) => one + share * (other - one)
    const epoch = mix(from.epoch, to.epoch)
    const ended = at === this.last && !this.run.live
    this.horizon = Math.max(this.horizon, epoch, ended ? (this.run.epochs.at(-1) ?? 0) : 0)
    const number = epoch.toFixed(epoch < 1 || scene.epochs < 10 ? 1 : 0)
    return {
      ...idle,
      heading: epoch ? `Epoch ${number}` : frames.length > 1 || this.run.live ? "Before training" : "",
      epoch,
      horizon: this.horizon,
      explained: mix(from.explained, to.explained),
      places: from.places.map((each, index) => mix(each, to.places[index])),
      sigma: from.sigma.map((each, index) => mix(each, to.sigma[index])),
      reach: mix(from.reach, to.reach),
    }
  }

  // Each update's noise shakes the rows, so the dots trail their true places, and come to rest on them.
  eased(wanted, seconds) {
    const shown = this.moment
    if (this.calm || !shown?.places.length) return { ...wanted, settled: true }
    const share = 1 - Math.exp(-seconds / EASING_SECONDS)
    const toward = (from, to) => (Math.abs(to - from) < wanted.reach / 2000 ? to : from + share * (to - from))
    const [places, sigma] = ["places", "sigma"].map((part) => wanted[part].map((each, at) => toward(shown[part][at], each)))
    const reach = toward(shown.reach, wanted.reach)
    const settled = reach === wanted.reach && places.every((each, at) => each === wanted.places[at])
    return { ...wanted, places, sigma, reach, settled }
  }

  // The legend's entry or the row under the pointer.
  pointedAt(at) {
    if (!this.pointer) return {}
    const [x, y] = this.pointer
    const item = this.layout.legend.find((each) => x >= each.x && x <= each.x + each.room && Math.abs(y - each.y + 5) <= LINE / 2)
    if (item) return { singled: item.entry ?? null }
    const distances = []
    eachDot(this.scene, this.layout, this.moment, (dotX, dotY, radius, fill, opacity, row) => (distances[row] = Math.hypot(dotX - x, dotY - y)))
    const row = distances.indexOf(Math.min(...distances, 12))
    if (row < 0) return {}
    const path = [...this.frames.slice(0, Math.floor(at) + 1), this.moment].map(({ places }) => [places[2 * row], places[2 * row + 1]])
    return { pointed: row, path }
  }

  layoutFor(width, tallest, { font }) {
    const pen = Object.assign(this.canvas.getContext("2d"), { font: `15px ${font}` })
    const hasCurves = this.run.live || this.run.epochs.length > 0
    return pictureLayout(this.scene, width, tallest, hasCurves, (text) => pen.measureText(text).width)
  }

  // The dots go on a canvas, between two layers of SVG: thousands of SVG circles would stutter.
  draw(at, seconds) {
    const { scene, theme, canvas, run } = this
    const room = innerHeight - (this.element.matches(":fullscreen") ? 90 : 290)
    const layout = (this.layout = this.layoutFor(this.stage.clientWidth, Math.max(400, room), theme))
    const moment = (this.moment = this.eased(this.momentAt(at), seconds))
    Object.assign(moment, this.pointedAt(at))
    this.under.innerHTML = svgOf(layout, theme, underlayPicture(scene, layout, moment, run, theme))
    this.over.innerHTML = svgOf(layout, theme, overlayPicture(scene, layout, moment, theme))

    const [width, height] = [layout.plane.x + layout.plane.side + 8, layout.plane.y + layout.plane.side + 8]
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio }) // which clears it
    canvas.style.width = `${width}px`
    const pen = canvas.getContext("2d")
    pen.scale(devicePixelRatio, devicePixelRatio)
    eachDot(scene, layout, moment, (x, y, radius, fillStyle, globalAlpha) => {
      Object.assign(pen, { fillStyle, globalAlpha })
      pen.beginPath()
      pen.arc(x, y, radius, 0, 2 * Math.PI)
      pen.fill()
    })

    const action = this.playing ? "Pause" : "Play"
    if (this.button.ariaLabel !== action) // or a click could lose the icon that it began on
      Object.assign(this.button, { ariaLabel: action, innerHTML: `<svg viewBox="0 0 24 24"><path d="${ICONS[action]}"/></svg>` })
    Object.assign(this.slider, { max: run.live ? scene.lastFrame : this.last, value: at, ariaValueText: moment.heading })
    this.button.hidden = this.slider.hidden = !run.live && this.frames.length < 2
  }
}
