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
  const topic = oneOf(given, "lesson", contents.topics)
  const isComplete = contents.sliders.every(({ name }) => name in given)
  const link = { ...contents.starts[isComplete ? "usual" : (topic ?? "usual")], ...given }

  // The file has each topic's encodings, and all of them, but no other choice.
  const own = contents.starts[topic]?.extra_arms?.split(",") ?? []
  const wantsMore = link.extra_arms?.split(",").some((each) => each && !own.includes(each))
  const selection = wantsMore ? "all" : (topic ?? "usual")
  const view = oneOf(link, "view", contents.views) ?? "overall"
  const scale = oneOf(link, "scale", contents.scales) ?? "auc"
  const at = contents.sliders.map((slider) => stopOf(slider, link[slider.name], notices))

  const isLacking = (key) => key.startsWith("pin_") || (key in contents.fixed && Number(given[key]) !== contents.fixed[key])
  const lacking = Object.keys(given).filter(isLacking)
  if (lacking.length) notices.push(`Only the catlab app can follow this link's ${lacking.join(", ")}. This file shows the results that it holds.`)
  return { selection, view, scale, at, cell: link.cell, notices }
}

function stopOf({ name, label, values, texts }, text, notices) {
  const value = parseFloat(text)
  if (!Number.isFinite(value)) {
    notices.push(`${contents.words.badValue}${label} must be a number, not "${text}".`)
    return values.indexOf(Number(contents.starts.usual[name]))
  }
  const gaps = values.map((each) => Math.abs(each - value))
  const at = gaps.indexOf(Math.min(...gaps))
  if (gaps[at]) notices.push(`${label}: this file has no result for ${text}, and shows the nearest, ${texts[at]}.`)
  return at
}

function linkOf({ selection, view, scale, cell }) {
  const link = { ...contents.starts[selection], view, scale, cell }
  const usual = { view: "overall", scale: "auc", cell: undefined }
  return Object.fromEntries(Object.entries(link).filter(([key, value]) => value !== usual[key]))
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
  const hasScale = `${screen.view},gain` in contents.captions
  const shown = `${screen.view},${hasScale ? screen.scale : "auc"}`

  const thisTurn = ++turn
  const frames = await inflate(contents.books[`${screen.selection},${shown}`])
  if (thisTurn !== turn) return
  byId("notices").replaceChildren(...screen.notices.map((text) => element("p", "note", text)))
  byId("question").textContent = step ? "" : (contents.topics[screen.selection]?.[1] ?? "")
  byId("about").innerHTML = contents.captions[shown]
  refill(byId("menu"), step ? [] : menu(screen))
  refill(byId("views"), [
    ...choices(contents.views, screen.view, (view) => change({ view })),
    ...(hasScale ? [element("div", "choices", ...choices(contents.scales, screen.scale, (scale) => change({ scale })))] : []),
  ])
  const data = { sliders: contents.sliders, at: screen.at, link: linkOf(screen), fields: [] }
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

function menu({ selection }) {
  const titles = Object.fromEntries(Object.entries(contents.topics).map(([name, [title]]) => [name, title]))
  const select = (name) => change({ lesson: null, extra_arms: contents.starts[name].extra_arms })
  const lessons = contents.lessons.map(({ title, minutes, steps }) => button(`${title} (${minutes} minutes)`, () => goToStep(steps[0])))
  const section = (title, buttons) => (buttons.length ? [element("p", "sim-caption", title), element("div", "choices", ...buttons)] : [])
  return [
    ...section("Encodings", choices({ usual: "The usual six", all: "All" }, selection, select)),
    ...section("One-click lessons", choices(titles, selection, (lesson) => go({ lesson }))),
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

contents.lessons = JSON.parse(new TextDecoder().decode(await inflate(contents.lessons)))
termsComponent({ data: contents.glossary, parentElement: document.body })
addEventListener("popstate", openAddress)
matchMedia("(prefers-color-scheme: dark)").onchange = () => simulatePage().redraw?.()
if (!location.search && Object.keys(contents.opening).length) history.replaceState(null, "", `?${new URLSearchParams(contents.opening)}`)
openAddress()
