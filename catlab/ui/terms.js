// Shows what a term means, beside the link that was clicked. See terms.py.

const MARGIN = 8

// The browser closes a popover on Escape or a click elsewhere, and gives the focus back.
function noteIn(parent) {
  const note = parent.appendChild(document.createElement("div"))
  Object.assign(note, { className: "term-note", popover: "auto", role: "dialog", tabIndex: -1 })
  note.append(document.createElement("strong"), document.createElement("p"))
  return note
}

// Below the link if there is room, and never off the screen.
function place(note, link) {
  const { left, top, bottom } = link.getBoundingClientRect()
  const fitsBelow = bottom + note.offsetHeight + 2 * MARGIN < innerHeight
  note.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - note.offsetWidth - MARGIN))}px`
  note.style.top = `${Math.max(MARGIN, fitsBelow ? bottom + MARGIN : top - note.offsetHeight - MARGIN)}px`
}

export default function ({ data, parentElement }) {
  const note = (parentElement.note ??= noteIn(parentElement))
  const meanings = JSON.parse(data.json)
  const isOpen = () => note.matches(":popover-open")

  function explain(event) {
    const link = event.composedPath().find((each) => each.hash in meanings)
    if (!link) return
    event.preventDefault()
    event.stopPropagation()
    const [name, meaning] = meanings[link.hash]
    note.ariaLabel = note.firstChild.textContent = name
    note.lastChild.textContent = meaning
    note.link = link
    note.togglePopover(true)
    place(note, link)
    note.focus({ preventScroll: true })
  }

  // Tab goes on from the term, and not from the note's own place at the top of the page.
  function onKey(event) {
    if (event.key === " ") explain(event)
    if (event.key === "Tab" && isOpen()) note.hidePopover()
  }

  // The browser shows a link's title when the pointer rests on it.
  function onHover({ target }) {
    if (target.hash in meanings) target.title = meanings[target.hash][1]
  }

  parentElement.listening?.abort()
  const listening = (parentElement.listening = new AbortController())
  const options = { capture: true, signal: listening.signal }
  addEventListener("click", explain, options)
  addEventListener("pointerover", onHover, options)
  addEventListener("keydown", onKey, options)
  addEventListener("scroll", () => isOpen() && place(note, note.link), options)
  return () => listening.abort()
}
