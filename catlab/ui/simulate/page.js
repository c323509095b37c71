// What the sliders and the picture share. They are two components, so that the frames, which
// seldom change, stay in the browser's cache of Streamlit's messages.

// at: the index of each slider's stop. known: where the server thinks they are.
// link(): the address of what is on screen.
// tell(): let the server know. redraw(): show the frame for `at`.
// isDrawn: whether that frame is on screen. cell: the one chosen in the Rows view.
// keepAddress(): put link() in the address bar.
function simulatePage() {
  return (window.catlabSimulate ??= {})
}

function element(tag, className = "", ...children) {
  const made = Object.assign(document.createElement(tag), { className })
  made.append(...children)
  return made
}
