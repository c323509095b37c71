// A VAE's decoder in the browser, from the data of decoding/steps.py. It needs no page and no library.

class Decoder {
  constructor({ layers, columns }) {
    // Each layer is kept as the weights of one unit after another, so that a unit can be had alone.
    this.layers = layers.map((layer) => {
      const units = layer.bias.map((_, unit) => Float32Array.from(layer.kernel, (row) => row[unit]))
      return { ...layer, kernel: null, units }
    })
    this.last = this.layers.pop()
    this.columns = columns
  }

  // The likeliest row at a point of the latent space: what `cell` says of each column.
  row(z) {
    const hidden = this.hidden(z)
    return this.columns.map((column) => this.cell(column, hidden))
  }

  // What the last layer is given.
  hidden(z) {
    const seen = [Float64Array.from(z)]
    for (const layer of this.layers) {
      const [input, added] = [seen.at(-1), layer.adds ? seen.at(-layer.adds) : null]
      const result = new Float64Array(layer.units.length)
      for (let unit = 0; unit < result.length; unit++) {
        const x = weighted(layer, unit, input)
        result[unit] = (layer.activation === "silu" ? x * sigmoid(x) : Math.max(x, layer.slope * x)) + (added ? added[unit] : 0)
      }
      seen.push(result)
    }
    return seen.at(-1)
  }

  // `position` is among the column's `texts`. A level also has the `chances` of all levels.
  cell(column, hidden) {
    const outputs = column.outputs.map((unit) => weighted(this.last, unit, hidden))
    return column.kind === "level" ? levelFrom(column, outputs) : numberFrom(column, outputs)
  }

  // About how many multiplications it takes to decode one cell of this column.
  cost(column) {
    const hidden = this.layers.reduce((sum, { units }) => sum + units.length * units[0].length, 0)
    return hidden + column.outputs.length * this.last.units[0].length
  }
}

function levelFrom({ sigmoids, softening, shares }, outputs) {
  const softened = sigmoids ? normalised(outputs.map(sigmoid)) : softmax(outputs)
  const chances = normalised(softened.map((chance, level) => Math.max(chance - softening * shares[level], 0)))
  return { position: argmax(chances), chances }
}

// The training value nearest to the estimate, unless the decoder is sure of one value, or of a blank.
function numberFrom(column, outputs) {
  if (column.reading === "bins") {
    const chances = softmax(outputs.slice(0, -1))
    const bin = argmax(chances)
    if (column.has_blank && chances.at(-1) > 0.5) return { position: column.texts.length - 1 }
    if (chances[bin] > column.sure && column.only_values[bin] >= 0) return { position: column.only_values[bin] }
  }
  const estimate = column.reading === "sigmoid" ? sigmoid(outputs.at(-1)) : outputs.at(-1)
  return { position: nearest(column.scaled, estimate) }
}

function weighted({ units, bias }, unit, input) {
  const weights = units[unit]
  let sum = bias[unit]
  for (let at = 0; at < weights.length; at++) sum += weights[at] * input[at]
  return sum
}

function nearest(ascending, value) {
  let position = 0
  while (position + 1 < ascending.length && (ascending[position] + ascending[position + 1]) / 2 < value) position++
  return position
}

function softmax(logits) {
  const top = logits[argmax(logits)]
  return normalised(logits.map((logit) => Math.exp(logit - top)))
}

function normalised(weights) {
  const total = weights.reduce((sum, weight) => sum + weight)
  return weights.map((weight) => weight / total)
}

function argmax(values) {
  return values.reduce((best, value, at) => (value > values[best] ? at : best), 0)
}

function sigmoid(x) {
  return 1 / (1 + Math.exp(-x))
}
