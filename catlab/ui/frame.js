// On a phone, Streamlit's list of pages would stay open over the page that was chosen.
function foldAway(event) {
  if (event.target.closest("[data-testid=stSidebarNavLink]")) {
    document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click()
  }
}

// Links in the navigation have no token, nor has the Simulate page's address, which is for sharing.
// So the browser keeps the token of the tab last used, in a cookie that ends when it is closed.
function keep(cookie) {
  window.onfocus = () => (document.cookie = `${cookie}; path=/; SameSite=Strict`)
  window.onfocus()
}

export default function ({ data }) {
  if (data.cookie) keep(data.cookie)
  window.catlabFoldAway ??= foldAway // the same listener on every page, so that it is added once
  addEventListener("click", window.catlabFoldAway)
}
