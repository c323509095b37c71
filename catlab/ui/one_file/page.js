// What the server does in the app: read the link, and hand the components their data.
// `contents` comes from building.py.

const byId = (id) => document.getElementById(id)
let turn = 0

// The parameters of a link, read as simulation/links.py reads them.
function readLink(given) {
  const notices = []
  const oneOf = (link, key, choices) => {
    if (!(key in link) || Object.hasOwn(choices, link[key])) return link[key]
    notices.push(`${contents.words.badValue}${key}: "${link[key]}" is not one of ${Object.keys(choices).join(", ")}.`)
  }
  const lesson = oneOf(given, "lesson", contents.topics)
  const setUp = contents.topics[lesson]?.setUp ?? {}
  const isComplete = contents.sliders.every(({ name }) => name in given)
  const link = { ...contents.usual, ...(isComplete ? { arms: setUp.arms } : setUp), ...given }
  if (Object.hasOwn(contents.sameView, link.view)) link.view = contents.sameView[link.view]

  // The file has each step's encodings, and all of them, but no other choice.
  const { usual, extra } = contents.encodings
  const wanted = ["none", link.arms ?? usual, setUp.extra_arms, link.extra_arms].join().split(",")
  const chosen = [...usual, ...extra].filter((each) => wanted.includes(each))
  const encodings = `${chosen} curves auc` in contents.books ? chosen : [...usual, ...extra]
  const view = oneOf(link, "view", contents.views) ?? "curves"
  const scale = oneOf(link, "scale", contents.scales) ?? "auc"
  const at = contents.sliders.map((slider) => stopOf(slider, link[slider.name], notices))

  const isLacking = (key) => key.startsWith("pin_") || key === "column" || (key in contents.fixed && Number(given[key]) !== contents.fixed[key])
  const lacking = Object.keys(given).filter(isLacking)
  if (lacking.length) notices.push(`Only the catlab app can follow this link's ${lacking.join(", ")}. This file shows the results that it holds.`)
  return { encodings, lesson, view, scale, at, cell: link.cell, notices }
}

function stopOf({ name, label, values, texts }, text, notices) {
  const value = parseFloat(text)
  if (!Number.isFinite(value)) {
    notices.push(`${contents.words.badValue}${label} must be a number, not "${text}".`)
    return values.indexOf(Number(contents.usual[name]))
  }
  const gaps = values.map((each) => Math.abs(each - value))
  const at = gaps.indexOf(Math.min(...gaps))
  if (gaps[at]) notices.push(`${label}: this file has no result for ${text}, and shows the nearest, ${texts[at]}.`)
  return at
}

function linkOf({ encodings, lesson, view, scale, cell }) {
  const link = { ...contents.usual, ...choiceOf(encodings), view, scale, lesson, cell }
  const usual = { view: "curves", scale: "auc", arms: contents.encodings.usual.join() }
  return Object.fromEntries(Object.entries(link).filter(([key, value]) => value && value !== usual[key]))
}

// The parameters that show these encodings.
function choiceOf(encodings) {
  const among = (kind) => encodings.filter((each) => contents.encodings[kind].includes(each)).join()
  return { arms: among("usual"), extra_arms: among("extra") }
}

function inflate(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer()
}

async function openAddress() {
  const given = Object.fromEntries(new URLSearchParams(location.search))
  const step = findStep(given.step)
  const screen = readLink({ ...step?.setUp, ...given })
  if (given.step && !step) screen.notices.push(`This file has no step "${given.step}".`)
  const hasScale = screen.view === "curves"

  const thisTurn = ++turn
  const frames = await inflate(contents.books[`${screen.encodings} ${screen.view} ${hasScale ? screen.scale : "auc"}`])
  if (thisTurn !== turn) return
  byId("notices").replaceChildren(...screen.notices.map((text) => element("p", "note", text)))
  byId("summary").innerHTML = step ? "" : (contents.topics[screen.lesson]?.summary ?? "")
  refill(byId("more"), step ? [] : more(screen))
  refill(byId("menu"), [
    element("div", "choices", ...choices(contents.views, screen.view, (view) => change({ view }))),
    ...(hasScale ? [element("div", "choices", ...choices(contents.scales, screen.scale, (scale) => change({ scale })))] : []),
  ])
  const data = { sliders: contents.sliders, at: screen.at, link: linkOf(screen) }
  Object.assign(data, { turn, plays: given.play === "1", step: step?.name ?? null })
  delete simulatePage().redraw // it would draw the last view once more
  slidersComponent({ data, parentElement: byId("sliders"), setStateValue: () => showStep(step) })
  showStep(step)
  pictureComponent({ data: frames, parentElement: byId("picture") })
}

function go(link) {
  clearTimeout(simulatePage().timer)
  history.pushState(null, "", `?${new URLSearchParams(link)}`)
  openAddress()
}

// Go to what is on screen, but for these parameters.
function change(parameters) {
  const link = { ...Object.fromEntries(new URL(simulatePage().link()).searchParams), ...parameters }
  go(Object.entries(link).filter(([, value]) => value))
}

function more({ encodings, lesson }) {
  const { usual, extra } = contents.encodings
  const titles = Object.fromEntries(Object.entries(contents.topics).map(([name, { title }]) => [name, title]))
  const select = (names) => change({ lesson: null, ...choiceOf(names.split(",")) })
  const lessons = contents.lessons.map(({ title, minutes, steps }) => button(`${title} (${minutes} minutes)`, () => goToStep(steps[0])))
  const section = (title, buttons) => (buttons.length ? [element("p", "sim-caption", title), element("div", "choices", ...buttons)] : [])
  return [
    ...section("Encodings", choices({ [usual]: "The usual six", [[...usual, ...extra]]: "All" }, encodings.join(), select)),
    ...section("One-click lessons", choices(titles, lesson, (lesson) => (go({ lesson }), scrollTo(0, 0)))),
    ...section("Step by step", lessons),
  ]
}

function choices(titles, chosen, choose) {
  return Object.entries(titles).map(([name, title]) => button(title, () => choose(name), { ariaPressed: name === chosen }))
}

function button(title, onclick, rest = {}) {
  return Object.assign(element("button", "", title), { onclick, ...rest })
}

// The keyboard's focus stays on the button of the same name.
function refill(box, children) {
  const focused = box.contains(document.activeElement) && document.activeElement.textContent
  box.replaceChildren(...children)
  Array.from(box.querySelectorAll("button")).find((each) => each.textContent === focused)?.focus({ preventScroll: true })
}

async function start() {
  contents.lessons = JSON.parse(new TextDecoder().decode(await inflate(contents.lessons)))
  termsComponent({ data: contents.glossary, parentElement: document.body })
  addEventListener("popstate", openAddress)
  matchMedia("(prefers-color-scheme: dark)").onchange = () => simulatePage().redraw?.()
  if (!location.search && Object.keys(contents.opening).length) history.replaceState(null, "", `?${new URLSearchParams(contents.opening)}`)
  openAddress()
}

start()
