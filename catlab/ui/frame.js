// On a phone, Streamlit's list of pages would stay open over the page that was chosen.
function foldAway(event) {
  if (event.target.closest("[data-testid=stSidebarNavLink]")) {
    document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click()
  }
}

export default function () {
  window.catlabFoldAway ??= foldAway // the same listener on every page, so that it is added once
  addEventListener("click", window.catlabFoldAway)
}
