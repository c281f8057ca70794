/** The page's one script. It holds no data, and the page can be read without it. */
export const SCRIPT = `
const cases = [...document.querySelectorAll(".case")];
const chips = [...document.querySelectorAll(".chip")];
const search = document.querySelector("#search");

function filter() {
  const chosen = chips.filter((chip) => chip.ariaPressed === "true").map((chip) => chip.dataset.verdict);
  const words = search.value.toLowerCase().split(/\\s+/);
  for (const item of cases) {
    const { verdict, text } = item.dataset;
    item.hidden = (chosen.length > 0 && !chosen.includes(verdict)) || !words.every((word) => text.includes(word));
  }
  const shown = cases.filter((item) => !item.hidden).length;
  document.querySelector("#shown").textContent = shown === cases.length ? "" : shown + " of " + cases.length + " shown";
}

const actions = {
  verdict(button) {
    button.ariaPressed = String(button.ariaPressed !== "true");
    filter();
  },
  rows(button) {
    const open = button.textContent.startsWith("Show");
    for (const rows of button.closest("section").querySelectorAll("details.rows")) rows.open = open;
    button.textContent = open ? "Hide all rows" : "Show all rows";
  },
  async copy(button) {
    const text = button.previousElementSibling;
    getSelection().selectAllChildren(text);
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
  },
};

search.addEventListener("input", filter);
document.addEventListener("click", ({ target }) => actions[target.dataset.action]?.(target));
`;
