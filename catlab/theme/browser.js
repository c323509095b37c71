// Tells a visitor whose browser is too old. It keeps to the old syntax that any browser can read.

// A line along the foot of the window. With no text, it is taken away.
function showBanner(id, text) {
  var banner = document.getElementById(id)
  if (banner) banner.parentNode.removeChild(banner)
  if (!text) return
  banner = document.documentElement.appendChild(document.createElement("div"))
  banner.id = id
  banner.textContent = text
  banner.setAttribute("role", "alert")
  banner.style.cssText = "position: fixed; bottom: 0; left: 0; right: 0; z-index: 2000000; padding: 12px; text-align: center; font: 16px sans-serif; color: #31333f; background: #ffe9a8"
}

// The newest features that catlab's and Streamlit's scripts and styles use.
function isBrowserNewEnough() {
  var scripts = window.DecompressionStream && window.structuredClone && Promise.withResolvers && HTMLElement.prototype.showPopover
  return Boolean(scripts) && CSS.supports("selector(:has(a))") && CSS.supports("selector(&)")
}

if (!isBrowserNewEnough()) {
  showBanner("old-browser", "This browser is too old for catlab, so parts of the page may not work. Use Chrome or Edge 119, Firefox 125, Safari 17.4, or a later version.")
}
