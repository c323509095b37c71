// Keeps the visitor's token in the browser. See visitor.py.
//
// The cookie lets the server draw the right work at once. Local storage tells the other tabs, and
// serves on a host that passes no cookies on.

const COOKIE_SECONDS = 400 * 86_400 // the most that browsers allow

// Local storage may be switched off.
function withStorage(use) {
  try {
    return use(localStorage)
  } catch {}
}

export default function ({ data: { name, token, known }, setTriggerValue }) {
  const report = (kept) => setTriggerValue("kept", kept)
  const kept = withStorage((storage) => storage.getItem(name))
  if (kept && kept !== token && kept !== known) {
    report(kept) // nothing is replaced that the server has not seen
  } else if (token) {
    const secure = location.protocol === "https:" ? "; Secure" : ""
    document.cookie = `${name}=${token}; path=/; max-age=${COOKIE_SECONDS}; SameSite=Lax${secure}`
    withStorage((storage) => storage.setItem(name, token))
  }
  window.onstorage = ({ key, newValue }) => key === name && newValue && newValue !== token && report(newValue)
}
