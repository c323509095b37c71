// The Rows view: a table of encoded rows, and the arithmetic of the chosen cell. See rows.py.

function showRows(box, { rows, blocks, cell: firstCell }, page) {
  const cells = new Map() // by the name that a link has for them: row.encoding.column
  const lines = rows.map((row, i) => {
    const numbers = blocks.flatMap((block) =>
      block.cells[i].map((cell, column) => {
        const name = `${i}.${block.encoding}.${column}`
        const button = element("button", "", cell.text)
        button.ariaLabel = `${cell.text}: ${cellTitle(row, block, column)}`
        button.onclick = () => (choose((page.cell = name)), page.keepAddress?.())
        cells.set(name, { row, block, column, cell, button })
        return element("td", column ? "" : "sim-first", button)
      }),
    )
    const category = element("th", "", row.category, " ", element("small", "", row.note))
    const facts = [row.number, row.fold, row.y].map((fact) => element("td", "", fact ?? ""))
    return element("tr", "", category, ...facts, ...numbers)
  })
  const part = (title, isTraining) => {
    const heading = element("tr", "sim-part", Object.assign(element("th", "", element("span", "", title)), { colSpan: 99 }))
    return element("tbody", "", heading, ...lines.filter((_, i) => "number" in rows[i] === isTraining))
  }
  const table = element("table", "", rowsHeader(blocks), part("Training rows", true), part("Test rows, whose target is hidden", false))
  const working = Object.assign(element("div", "sim-working"), { ariaLive: "polite" })

  function choose(name) {
    const chosen = cells.get(name) ?? cells.get(firstCell)
    for (const each of cells.values()) each.button.ariaPressed = each === chosen
    rows.forEach((row, i) => (lines[i].className = row.category === chosen.row.category ? useOf(row, chosen.cell) : ""))
    working.replaceChildren(...workingOf(chosen))
    working.style.borderColor = chosen.block.colour
  }

  const scrolled = box.firstChild?.scrollLeft
  const hadFocus = box.contains(document.activeElement)
  box.replaceChildren(element("div", "sim-scroll", table), working)
  choose(page.cell)
  // On a narrow screen, the table starts with the chosen cell in view.
  const rightOf = (each) => each.getBoundingClientRect().right
  box.firstChild.scrollLeft = scrolled ?? rightOf(table.querySelector("[aria-pressed=true]")) - rightOf(box) + 8
  if (hadFocus) cells.get(page.cell)?.button.focus({ preventScroll: true })
  page.isDrawn = true
}

function rowsHeader(blocks) {
  const own = ["Category", "Row", "Fold", "Target"].map((title) => Object.assign(element("th", "", title), { rowSpan: 2 }))
  const names = blocks.map(({ name, note, colour, columns }) => {
    const heading = Object.assign(element("th", "sim-encoding", name, " ", element("small", "", note)), { colSpan: columns.length })
    heading.style.borderBottomColor = colour
    return heading
  })
  const titles = blocks.flatMap(({ columns }) => columns.map((title, i) => element("td", i ? "" : "sim-first", element("small", "", title))))
  return element("thead", "", element("tr", "", ...own, ...names), element("tr", "", ...titles))
}

function cellTitle(row, block, column) {
  const which = row.number ? `row ${row.number}` : `a test row of ${row.category}`
  return `“${block.name}”${block.columns.length > 1 ? `, column “${block.columns[column]}”,` : ""} for ${which}`
}

// Whether a training row of the cell's category went into the cell.
function useOf({ number }, { used }) {
  if (!used || !number) return ""
  return used.includes(number) ? "sim-used" : "sim-left-out"
}

function workingOf({ row, block, column, cell }) {
  const parts = [element("p", "", element("b", "", `${cellTitle(row, block, column)}. `), cell.words)]
  if (cell.sum) parts.push(element("p", "sim-sum", cell.sum))
  if (!cell.used || !row.sources.length) return parts
  const sources = row.sources.map((source) => {
    const use = useOf(source, cell)
    const which = source.number === row.number ? element("b", "", "this row") : `row ${source.number}`
    return element("span", use, which, `: ${source.y ? "yes" : "no"}`, use === "sim-used" ? "" : " (left out)")
  })
  const more = row.unlisted ? `and ${row.unlisted.toLocaleString("en")} more` : ""
  return [...parts, element("p", "sim-sources", `Rows of ${row.category}:`, ...sources, more)]
}
