// What the components that draw a latent plane share. See plane.py.

// A decoder's weights and its plane come in two components, and either may be the first.
function weightsNamed(name) {
  const known = (window.catlabWeights ??= {})
  if (!known[name]) {
    const slot = (known[name] = {})
    slot.steps = new Promise((arrive) => (slot.arrive = arrive))
  }
  return known[name]
}

// The plot's PaintedPlane for the decoder of this name, or nothing if there is no name.
async function planeIn(plot, name) {
  const steps = name && (await weightsNamed(name).steps)
  if (plot.decoderName !== name && !plot.released) {
    plot.plane?.remove()
    plot.plane = name ? new PaintedPlane(plot, new Decoder(JSON.parse(steps))) : null
    plot.decoderName = name
  }
  return plot.plane
}
