// Hands a decoder's weights over to the plane that waits for them. It draws nothing.

export default function ({ data }) {
  weightsNamed(data.name).arrive(data.steps)
}
