// Streamlit keeps what has been scrolled while the page stays the same, but a step starts at its top.

export default function ({ data, parentElement }) {
  if (parentElement.shown === data) return
  parentElement.shown = data
  for (const each of document.querySelectorAll(".st-key-lesson, [data-testid=stMain]")) each.scrollTo(0, 0)
}
