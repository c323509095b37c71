// A lesson's panel, as ui/lessons/panel.py draws it in the app. See steps.py.

const predictions = new Map() // by step
const explained = new Map() // by step: the explanation at the last stops where its finding held

function findStep(name) {
  return contents.lessons.flatMap(({ steps }) => steps).find((step) => step.name === name)
}

function goToStep(step) {
  go({ step: step.name })
  scrollTo(0, 0)
  byId("step").scrollTo(0, 0)
}

function showStep(step) {
  const isAsking = Boolean(step?.question) && !predictions.has(step)
  document.body.className = isAsking ? "asking" : step ? "in-lesson" : ""
  byId("step").hidden = !step
  if (!step) return
  const { title, steps } = contents.lessons.find(({ steps }) => steps.includes(step))
  const [before, after] = [-1, 1].map((offset) => steps[steps.indexOf(step) + offset])
  const body = isAsking ? question : step.question ? explanation : task
  refill(byId("step"), [
    element("p", "sim-caption", `${title} · ${step.position}`),
    element("h2", "", step.title),
    ...body(step, simulatePage().at.join()),
    element(
      "div",
      "choices",
      button("Back", () => goToStep(before), { disabled: !before }),
      button(after ? "Next" : "Finish", () => (after ? goToStep(after) : go({})), { className: isAsking ? "" : "primary" }),
      button("Leave", () => go({})),
    ),
  ])
}

function question(step) {
  const predict = (verdict) => (predictions.set(step, verdict), openAddress(), scrollTo(0, 0))
  const answers = step.verdicts.map((verdict) => button(verdict[0], () => predict(verdict)))
  return [html(step.intro), element("p", "", element("b", "", step.question)), element("div", "answers", ...answers)]
}

function explanation(step, at) {
  const [choice, verdict] = predictions.get(step)
  if (at in step.explanations) explained.set(step, step.explanations[at])
  const movedOn = element("p", "sim-caption", explained.has(step) ? contents.words.movedOn : "")
  return [
    element("details", "", element("summary", "", step.question), html(step.intro)),
    html(step.look),
    html(verdict, choice === step.answer ? "note right" : "note"),
    html(explained.get(step) ?? ""),
    ...(at in step.explanations ? [] : [movedOn, setUpAgain(step)]),
  ]
}

function task(step, at) {
  if (!step.goals) return [html(step.intro), element("p", "note", "This task changes a setting that is fixed in this file. It needs the catlab app.")]
  const goals = step.goals[at]
  return [
    html(step.intro),
    ...goals.map(([isReached, text]) => html(text, isReached ? "goal reached" : "goal")),
    goals.every(([isReached]) => isReached) ? html(step.why, "note right") : setUpAgain(step),
    element("details", "", element("summary", "", "A hint"), html(step.hint)),
  ]
}

function setUpAgain(step) {
  return button("Set the page up again", () => goToStep(step))
}

function html(innerHTML, className = "") {
  return Object.assign(element("div", className), { innerHTML })
}
