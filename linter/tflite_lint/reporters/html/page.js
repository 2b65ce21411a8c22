"use strict";

const MARKS = { supported: "\u2713", fallback: "\u25b2", rejected: "\u2715", unknown: "?" };
const CELL_VERDICTS = { yes: "supported", no: "rejected", "?": "unknown", compiled: "unknown" };
const MOST_BUTTONS = 12;
const MARGIN = 12;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const shown = { model: null, target: null, scale: 1, nodes: [], findings: [] };

// Strings among the children become text nodes, so a name from a model is never markup.
function make(tag, attributes, ...children) {
  const isSvg = ["svg", "g", "rect", "text", "path"].includes(tag);
  const element = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

const ending = (text, most) => (text.length > most ? "\u2026" + text.slice(1 - most) : text);
const beginning = (text, most) => (text.length > most ? text.slice(0, most - 1) + "\u2026" : text);

function verdictWords() {
  const { place, host } = shown.model.results[shown.target];
  return { supported: place, fallback: `falls back to ${host}`, rejected: "refused", unknown: "unknown" };
}

const verdictOf = (number) => shown.model.results[shown.target].verdicts[number] ?? "supported";

function drawMatrix() {
  const head = make("tr", {}, make("td", {}), ...data.targets.map((label) => make("th", { scope: "col" }, label)));
  const rows = data.models.map((model, row) => {
    const cells = model.cells.map((text, column) => {
      const target = data.targets[column];
      const attributes = { id: `cell-${row}-${column}`, class: CELL_VERDICTS[text] ?? "fallback" };
      return make("td", {}, text && make("button", { ...attributes, click: () => show(row, target) }, text));
    });
    return make("tr", {}, make("th", { scope: "row", title: model.name }, ending(model.name, 48)), ...cells);
  });
  byId("matrix").append(make("thead", {}, head), make("tbody", {}, ...rows));
  byId("matrix-legend").textContent = data.legend;
  byId("overview").hidden = data.models.length * data.targets.length <= 1;
}

function drawNode(operator, number) {
  const [width, height] = data.node;
  const [x, y] = shown.model.graph.centres[number];
  const verdict = verdictOf(number);
  return make(
    "g",
    { class: `node ${verdict}`, transform: `translate(${x} ${y})`, click: () => chooseOperator(number, false) },
    make("rect", { x: -width / 2, y: -height / 2, width, height, rx: 6 }),
    make("text", { y: -3 }, beginning(`${MARKS[verdict]} #${operator.index} ${operator.kind}`, 25)),
    make("text", { y: 13 }, ending(operator.layer, 30)),
  );
}

function drawGraph() {
  const { graph, operators } = shown.model;
  shown.nodes = graph.missing ? [] : operators.map(drawNode);
  if (graph.missing) return byId("canvas").replaceChildren(make("p", {}, graph.missing));
  const curves = graph.edges.map(([start, ...rest]) => `M${start}C${rest.join(" ")}`).join("");
  const [width, height] = graph.size.map((length) => length + 2 * MARGIN);
  const frame = { viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}` };
  byId("canvas").replaceChildren(make("svg", frame, make("path", { class: "edge", d: curves }), ...shown.nodes));
  zoom(shown.scale);
}

// Keeps the middle of the view where it is.
function zoom(scale) {
  const canvas = byId("canvas");
  const svg = canvas.querySelector("svg");
  if (!svg) return;
  const factor = scale / shown.scale;
  const left = (canvas.scrollLeft + canvas.clientWidth / 2) * factor - canvas.clientWidth / 2;
  const top = (canvas.scrollTop + canvas.clientHeight / 2) * factor - canvas.clientHeight / 2;
  shown.scale = scale;
  svg.setAttribute("width", svg.viewBox.baseVal.width * scale);
  svg.setAttribute("height", svg.viewBox.baseVal.height * scale);
  canvas.scrollTo(left, top);
}

function fit() {
  const canvas = byId("canvas");
  const [width, height] = (shown.model.graph.size ?? [1, 1]).map((length) => length + 2 * MARGIN);
  zoom(Math.min(1, canvas.clientWidth / width, canvas.clientHeight / height));
}

function drawFinding(finding) {
  const buttons = finding.operators.slice(0, MOST_BUTTONS).map((number) => {
    const { index, kind } = shown.model.operators[number];
    return make("button", { click: () => chooseOperator(number, true) }, `#${index} ${kind}`);
  });
  const others = finding.operators.length - buttons.length;
  const choose = (event) => event.target.closest("button") || chooseFinding(finding);
  return make(
    "article",
    { class: finding.severity, click: choose },
    make("h2", {}, `${finding.severity}[${finding.rule}]`),
    finding.place && make("p", { class: "place" }, finding.place),
    make("p", {}, finding.message),
    make("p", {}, make("b", {}, "Help: "), finding.help),
    ...buttons,
    others && make("span", { class: "place" }, `and ${others} more`),
  );
}

function highlight(numbers, isChosen) {
  const chosen = new Set(numbers);
  shown.nodes.forEach((node, number) => node.classList.toggle("chosen", chosen.has(number)));
  shown.findings.forEach(([finding, card]) => card.classList.toggle("chosen", isChosen(finding)));
}

function reveal(number) {
  if (shown.scale < 0.5) zoom(1);
  shown.nodes[number]?.scrollIntoView({ block: "center", inline: "center" });
}

function chooseFinding(finding) {
  highlight(finding.operators, (other) => other === finding);
  reveal(finding.operators[0]);
}

function chooseOperator(number, mustReveal) {
  const { index, kind, layer, details } = shown.model.operators[number];
  highlight([number], (finding) => finding.operators.includes(number));
  byId("detail").textContent = `#${index} ${kind} ${layer}: ${verdictWords()[verdictOf(number)]} \u00b7 ${details}`;
  if (mustReveal || shown.scale < 0.5) reveal(number);
  if (!mustReveal) byId("findings").querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

function show(row, wanted) {
  const model = data.models[row];
  const labels = Object.keys(model.results);
  const isNew = model !== shown.model;
  const { scrollLeft, scrollTop } = byId("canvas");
  Object.assign(shown, { model, target: labels.includes(wanted) ? wanted : labels[0], scale: isNew ? 1 : shown.scale });

  byId("model").selectedIndex = row;
  byId("target").replaceChildren(...labels.map((label) => make("option", {}, label)));
  byId("target").value = shown.target;
  byId("summary").textContent = model.results[shown.target].summary;
  byId("detail").textContent = "Click an operator for its tensors, or a finding for its operators.";
  byId("matrix").querySelector("[aria-pressed]")?.removeAttribute("aria-pressed");
  byId(`cell-${row}-${data.targets.indexOf(shown.target)}`).setAttribute("aria-pressed", "true");

  const present = new Set(model.operators.map((_, number) => verdictOf(number)));
  const legend = Object.entries(verdictWords()).filter(([verdict]) => present.has(verdict));
  byId("legend").replaceChildren(...legend.map(([name, words]) => make("span", { class: name }, `${MARKS[name]} ${words}`)));

  const findings = model.findings.filter(({ target }) => target === null || target === shown.target);
  shown.findings = findings.map((finding) => [finding, drawFinding(finding)]);
  const cards = shown.findings.map(([, card]) => card);
  byId("findings").replaceChildren(...(cards.length ? cards : [make("p", {}, "No findings for this target.")]));

  drawGraph();
  if (isNew) reveal(findings.find(({ severity }) => severity !== "info")?.operators[0] ?? 0);
  else byId("canvas").scrollTo(scrollLeft, scrollTop);
}

byId("notes").append(...data.notes.map((note) => make("li", {}, note)));
byId("model").append(...data.models.map(({ name }) => make("option", {}, name)));
byId("model").addEventListener("change", () => show(byId("model").selectedIndex, shown.target));
byId("target").addEventListener("change", () => show(byId("model").selectedIndex, byId("target").value));
byId("zoom-in").addEventListener("click", () => zoom(Math.min(shown.scale * 1.5, 3)));
byId("zoom-out").addEventListener("click", () => zoom(Math.max(shown.scale / 1.5, 0.005)));
byId("fit").addEventListener("click", fit);
drawMatrix();
if (data.models.length) show(0, null);
else {
  byId("summary").textContent = "No model was checked.";
  document.querySelectorAll("main, label").forEach((element) => (element.hidden = true));
}
