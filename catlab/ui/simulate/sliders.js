// The two sliders. They tell the picture at once, and the server only when it needs to know.

const PLAY_MS = 450 // at each stop

export default function ({ data, parentElement, setStateValue }) {
  const page = simulatePage()
  const box = (parentElement.box ??= parentElement.appendChild(element("div", "sim-sliders")))
  page.known = data.at.join()
  if (page.turn !== data.turn) {
    // The server has set the sliders itself, for a link or a lesson.
    Object.assign(page, { turn: data.turn, at: [...data.at], cell: data.link.cell, goal: null, isDrawn: false })
    if (data.plays) [page.goal, page.at[0]] = [data.at[0], 0]
  }
  page.tell = () => {
    if (page.known === page.at.join()) return
    page.known = page.at.join()
    setStateValue("moved", { turn: page.turn, at: [...page.at] })
  }

  page.link = () => {
    const link = new URLSearchParams(data.link)
    data.sliders.forEach(({ name, values }, i) => link.set(name, values[page.at[i]]))
    if (page.cell && link.get("view") === "rows") link.set("cell", page.cell)
    if (data.step) link.set("step", data.step)
    return new URL(`?${link}`, location.href).href
  }
  page.keepAddress = () => {
    clearTimeout(page.timer) // browsers limit how often the address may change
    const isStillHere = () => box.isConnected && new URLSearchParams(location.search).get("step") === data.step
    page.timer = setTimeout(() => isStillHere() && history.replaceState(history.state, "", page.link()), 100)
  }

  function show() {
    data.sliders.forEach(({ values, texts }, i) => {
      const [, output, input] = box.children[i].children
      Object.assign(input, { max: values.length - 1, value: page.at[i], ariaValueText: texts[page.at[i]] })
      output.textContent = texts[page.at[i]]
    })
    page.keepAddress()
    page.redraw?.()
  }

  // The first slider runs up to its goal, waiting at each stop until that has been seen.
  function play() {
    if (!(page.goal > page.at[0]) || !page.isDrawn) return
    page.at[0] += 1
    if (page.at[0] === page.goal) page.goal = null
    show()
  }

  if (!box.children.length) box.append(...data.sliders.map(slider))
  box.querySelectorAll("input").forEach((input, i) => {
    input.oninput = () => {
      page.at[i] = input.valueAsNumber
      page.goal = null
      show()
    }
    input.onchange = () => data.step && page.tell() // a lesson's explanation follows the sliders
  })
  show()

  // Whatever else the visitor reaches for may rerun the page, which must then know the stops.
  const reach = ({ target }) => target.closest?.(".sim-sliders, .sim-picture") || page.tell()
  page.listening?.abort()
  const { signal } = (page.listening = new AbortController())
  for (const type of ["pointerdown", "focusin", "click"]) {
    document.addEventListener(type, reach, { signal, capture: true })
  }
  const playing = setInterval(play, PLAY_MS)
  signal.onabort = () => clearInterval(playing)
  return () => page.listening.abort()
}

function slider({ label, help, term }) {
  const input = Object.assign(element("input"), { type: "range", min: 0, ariaLabel: label })
  const name = element("span", "", Object.assign(element("a", "", label), { href: term }))
  const row = element("div", "", name, element("output"), input)
  return Object.assign(row, { title: help })
}
