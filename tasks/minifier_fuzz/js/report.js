// Fills the report page from its data. Program text only ever becomes text nodes.

/**
 * @typedef {Record<"id" | "title" | "minifier" | "kind" | "status" | "settings" | "input" | "output" | "detail" | "diff" | "issue" | "section" | "standing", string>
 *   & {link: string | null, cause: string | null, count: number, affected: string[], reasons: string[], modelLabelled: boolean}} Finding
 * @typedef {{minifier: string, newest: string | null, live: number, fixed: number, unchecked: number}} Count
 */

const DOT = " \u00b7 ";

/** @type {(selector: string, within?: ParentNode) => any} */
const find = (selector, within = document) => within.querySelector(selector);

/** @type {{findings: Finding[], counts: Count[], discoveries: number[], seconds: number}} */
const { findings, counts, discoveries, seconds } = JSON.parse(find("#data").textContent);

/** @type {(tag: string, textContent: string, className?: string) => HTMLElement} */
const element = (tag, textContent, className = "") => Object.assign(document.createElement(tag), { textContent, className });

/** Markdown's inline code, and nothing else of it. @param {string} text */
function withCode(text) {
  const parts = text.split(/(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/);
  // The parts go round: text, the backticks, the code between them.
  return parts.map((part, at) => [part, "", element("code", part.trim())][at % 3]);
}

/** @param {Finding} finding */
function render(finding) {
  const card = find("template").content.firstElementChild.cloneNode(true);
  card.id = finding.id;
  find("h3", card).append(...withCode(finding.title));
  const facts = [finding.id, finding.status, finding.standing, finding.kind, `seen ${finding.count}\u00d7`, finding.settings];
  if (finding.modelLabelled) facts.push("title and cause model-labelled");
  find(".facts", card).append(...withCode(facts.join(DOT)));
  find(".cause", card).append(...withCode(finding.cause ?? ""));
  find(".input", card).textContent = finding.input;
  find(".output", card).textContent = finding.output || "(nothing)";
  find(".affected", card).textContent = finding.affected.join(DOT) || "Other releases have not been tried.";
  find(".reasons", card).textContent = finding.reasons.length ? `Ranked by: ${finding.reasons.join(", ")}` : "";
  if (/^https?:\/\//.test(finding.link ?? "")) Object.assign(find("a", card), { href: finding.link, hidden: false });

  const changed = finding.diff.split("\n").slice(2).filter((line) => line && !line.startsWith("@@"));
  // The gap keeps a marker from reading as a number's sign.
  const lines = changed.map((line) =>
    element("span", `${line[0]}  ${line.slice(1)}`, { "-": "expected", "+": "actual" }[line[0]]),
  );
  find(".diff", card).append(element("span", finding.detail), ...lines);

  const button = find("button", card);
  button.onclick = () =>
    navigator.clipboard.writeText(finding.issue).then(
      () => (button.textContent = "Copied"),
      () => (button.textContent = "The browser refused: use issue.md"),
    );
  return card;
}

function plot() {
  const [left, top, width, height] = [40, 10, 650, 120];
  const x = (/** @type {number} */ time) => left + (width * time) / (seconds || 1);
  const steps = discoveries.map((time, at) => `H${x(time)}V${top + height * (1 - (at + 1) / discoveries.length)}`);
  find(".curve").setAttribute("d", `M${left} ${top + height}${steps.join("")}H${left + width}`);
  find("#most").textContent = discoveries.length;
  find("#duration").textContent = seconds < 120 ? `${seconds.toFixed(1)} s` : `${Math.round(seconds / 60)} min`;
}

const FILTERS = /** @type {const} */ (["minifier", "kind", "status"]);
const cards = findings.map(render);
const form = find("form");

const sections = [...new Set(findings.map((finding) => finding.section))].map((heading) => {
  const section = element("section", "");
  section.append(element("h2", heading), ...cards.filter((_, at) => findings[at].section === heading));
  return section;
});

/** @param {Finding} finding */
function matches(finding) {
  const text = [finding.id, finding.title, finding.cause, finding.input, finding.output, finding.detail].join("\n").toLowerCase();
  const words = /** @type {string} */ (form.text.value).toLowerCase().split(/\s+/);
  return (
    FILTERS.every((field) => !form[field].value || form[field].value === finding[field]) &&
    words.every((word) => text.includes(word)) &&
    (!form.live.checked || (finding.standing === "live" && finding.status !== "withdrawn"))
  );
}

function filter() {
  findings.forEach((finding, at) => (cards[at].hidden = !matches(finding)));
  for (const section of sections) section.hidden = !find("article:not([hidden])", section);
  find("output").textContent = `${cards.filter((card) => !card.hidden).length} of ${cards.length} shown`;
}

for (const { minifier, newest, live, fixed, unchecked } of counts) {
  find("tbody").insertRow().append(...[minifier, newest ?? "", live, fixed, unchecked].map((it) => element("td", String(it))));
}
for (const field of FILTERS) {
  const values = [...new Set(findings.map((finding) => finding[field]))];
  form[field].append(...values.toSorted().map((value) => new Option(value)));
}
form.oninput = filter;
form.onsubmit = () => false;
find("main").append(...sections);
filter();
plot();
