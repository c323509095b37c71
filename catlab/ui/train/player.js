// Puts the player on the page. It outlives this component, so a rerun does not interrupt it.

// On a phone, or from the foot of the page, the button that starts a run is far from the player.
function bringIntoView(element) {
  const { top } = element.getBoundingClientRect()
  if (top < 0 || top > innerHeight - 250) element.scrollIntoView({ behavior: "smooth" })
}

export default function ({ data, parentElement }) {
  const training = (window.catlabTraining ??= { feeds: [] })
  if (training.run !== data.run) {
    training.player?.element.remove()
    Object.assign(training, { run: data.run, player: new TrainingPlayer() })
  }
  const { player } = training
  if (player.element.parentNode !== parentElement) parentElement.append(player.element)
  const accent = getComputedStyle(player.element).getPropertyValue("--st-primary-color")
  player.show(data.scene, { ...themeOf(player.element), accent }, data.file)
  if (data.restart && data.restart !== training.restart) {
    player.restart()
    bringIntoView(player.element)
  }
  training.restart = data.restart ?? training.restart

  // A feed may arrive before its run's scene, and then waits for it.
  training.takeFeeds = () => {
    for (const feed of training.feeds) if (feed.run === data.run && !player.feed(feed)) feed.askForAll()
    training.feeds = training.feeds.slice(-1).filter((feed) => feed.run !== data.run)
  }
  training.takeFeeds()
}
