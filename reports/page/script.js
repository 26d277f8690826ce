// The two things that a reader can do. Without this, the page reads as it is.
"use strict";

// Any method can be picked out on the charts, in which gnuplot has drawn a hidden line for each.
const pickers = [...document.querySelectorAll(".picker select")];
const methods = [...document.querySelectorAll(".method")].filter((method) => method.dataset.line > 0);

function pick(id) {
  const line = document.getElementById(id)?.dataset.line;
  for (const picker of pickers) picker.value = id;
  for (const path of document.querySelectorAll("[data-pick]"))
    path.classList.toggle("picked", path.dataset.pick === line);
}

for (const picker of pickers) {
  for (const method of methods) picker.add(new Option(method.querySelector("h3").textContent, method.id));
  picker.addEventListener("change", () => pick(picker.value));
  picker.parentElement.hidden = false;
}

// Takes 1e-5, 2^17, -pi, 3pi/4 and the like.
function parse(text) {
  const typed = text.replaceAll(/\s/g, "").replaceAll("\u2212", "-").replace("\u03c0", "pi");
  const parts = /^(-?)((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)?(?:\^(-?[\d.]+))?(\*?pi)?(?:\/([\d.]+))?$/i.exec(typed);
  if (!parts || !(parts[2] || parts[4])) return NaN;
  const [, sign, base = 1, power = 1, pi, divisor = 1] = parts;
  return ((sign ? -1 : 1) * base ** power * (pi ? Math.PI : 1)) / divisor;
}

// Over every binade that holds an |x| from `least` to `most`. Zero counts with the first.
function largestError(row, column, least, most) {
  const steps = row.dataset.binades.split(" ").map((step) => step.split(":").map(Number));
  const reached = steps.filter(
    (step, i) => (i === 0 || 2 ** step[0] <= most) && (i + 1 === steps.length || 2 ** steps[i + 1][0] > least),
  );
  return Math.max(...reached.map((step) => step[column]));
}

function answer(form) {
  const field = (name) => form.elements[name].value;
  const [from, to, budget] = ["from", "to", "budget"].map((name) => parse(field(name)));
  const valid = Number.isFinite(from) && Number.isFinite(to) && from <= to && budget > 0;
  const kind = `${field("fn")} ${field("type")} ${field("unit")}`;
  let count = 0;
  for (const row of form.querySelectorAll("tbody tr")) {
    const error = largestError(row, field("measure") === "abs" ? 1 : 2, Math.max(0, from, -to), Math.max(-from, to));
    row.hidden = !(valid && row.dataset.kind === kind && error <= budget);
    row.cells[2].textContent = error < 0.01 ? error.toExponential(2) : error;
    count += !row.hidden;
  }
  form.querySelector("table").hidden = !count;
  form.querySelector("output").textContent = !valid
    ? "Give two numbers in order, such as -pi and 2^17, and a budget above 0."
    : count ? "" : "No method of this report keeps that budget, for that type and unit.";
  form.querySelector("pre").textContent = valid
    ? `sinescope choose --fn ${field("fn")} --type ${field("type")} --unit ${field("unit")} ` +
      `--range ${from}:${to} --max-${field("measure")} ${budget}`
    : "";
}

for (const form of document.querySelectorAll("#ask form")) {
  form.addEventListener("input", () => answer(form));
  form.addEventListener("submit", (event) => event.preventDefault());
  answer(form);
  form.hidden = false;
  document.querySelector(".unscripted").hidden = true;
}
