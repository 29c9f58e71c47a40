const card = document.querySelector("sayso-confirm");
const form = document.querySelector("form");
const hint = document.querySelector("#hint");
const note = document.querySelector("#note");

async function show(response) {
  note.textContent = response.ok ? "" : await response.text();
  if (!response.ok) return false;
  const { history, session, pending, waiting, isFirst } = await response.json();
  hint.textContent = history.length ? "" : hint.dataset[isFirst ? "first" : "later"];
  form.text.placeholder = form.text.dataset[isFirst ? "first" : "later"];
  const bubble = ({ role, content }) => Object.assign(document.createElement("p"), { className: role, textContent: content, dir: "auto" });
  document.querySelector("#messages").replaceChildren(...history.map(bubble));
  card.setAttribute("session", session);
  card.pending = pending;
  card.waiting = waiting;
  card.scrollIntoView();
  return true;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = form.querySelector("button");
  button.disabled = true;
  const response = await fetch("/messages", { method: "POST", body: form.text.value }).finally(() => (button.disabled = false));
  if (await show(response)) form.reset();
});

document.querySelector("#new-chat").addEventListener("click", async () => {
  if (await show(await fetch("/chats", { method: "POST" }))) form.text.focus();
});

// Only a hint for the page. What is in force comes with the next round.
card.addEventListener("sayso-decided", ({ detail }) => {
  if (detail.items.some(({ status }) => status === "confirmed")) note.textContent = note.dataset.confirmed;
});

show(await fetch("/state"));
