// The confirm forms work without this. It counts what the button covers, ticks many rows at once, and keeps
// choices that have not been sent, in this tab, through a reload or Back.
{
  const form = document.querySelector("form[data-keeps-choices]");
  const FIELDS = "input[type=checkbox], select, textarea";
  const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value);
  const boxOf = (row, name) => row.querySelector(`[name=${name}]`) ?? {};
  // A choice holds only for the state in which the person saw the request.
  const seenIn = (row) => row.querySelector("[name$=seen]")?.value ?? "";

  function storage(act, id, ...value) {
    try {
      return sessionStorage[act](`sayso-choice-${id}`, ...value);
    } catch {
      return null; // storage is turned off, or full
    }
  }

  function keep(row) {
    const fields = Object.fromEntries([...row.querySelectorAll(FIELDS)].map((field) => [field.name, valueOf(field)]));
    storage("setItem", row.dataset.request, JSON.stringify({ seen: seenIn(row), fields }));
  }

  function restore(row) {
    const kept = JSON.parse(storage("getItem", row.dataset.request));
    if (kept?.seen !== seenIn(row)) return;
    for (const field of row.querySelectorAll(FIELDS)) {
      const value = kept.fields[field.name] ?? valueOf(field);
      if (value !== valueOf(field)) field.closest("details")?.setAttribute("open", "");
      field[field.type === "checkbox" ? "checked" : "value"] = value;
    }
    showWords(row);
  }

  // The row shows the words that would be saved, even with its editor folded away.
  function showWords(row) {
    const [words, editor] = [row.querySelector("[data-words]"), row.querySelector("textarea")];
    if (!editor) return;
    words.proposed ??= [...words.childNodes];
    const corrected = Object.assign(document.createElement("bdi"), { textContent: editor.value });
    words.replaceChildren(...(editor.value === editor.defaultValue ? words.proposed : [corrected]));
  }

  const tickable = (button) => [...button.closest("section").querySelectorAll("[data-request]:has([name=item])")].filter((row) => !boxOf(row, "decline").checked);
  const areTicked = (rows) => rows.every((row) => boxOf(row, "item").checked);

  function count() {
    for (const place of form.querySelectorAll("[data-count]")) {
      place.textContent = `(${form.querySelectorAll(`[name=${place.dataset.count}]:checked`).length})`;
    }
    for (const button of form.querySelectorAll("[data-tick]")) {
      button.textContent = areTicked(tickable(button)) ? button.dataset.untick : button.dataset.tick;
    }
  }

  form?.addEventListener("input", ({ target: field }) => {
    const row = field.closest("[data-request]");
    const [tick, cross] = [boxOf(row, "item"), boxOf(row, "decline")];
    if (field === cross) tick.checked = !cross.checked && tick.defaultChecked;
    else if (field.closest("details")) tick.checked = true; // whoever corrects it wants it
    if (tick.checked) cross.checked = false;
    showWords(row);
    keep(row);
    count();
  });

  form?.addEventListener("click", ({ target: button }) => {
    if (!button.dataset.tick) return;
    const rows = tickable(button);
    const ticks = !areTicked(rows);
    for (const row of rows) {
      boxOf(row, "item").checked = ticks;
      keep(row);
    }
    count();
  });

  function begin() {
    for (const decided of document.querySelectorAll("[data-decided]")) storage("removeItem", decided.dataset.decided);
    document.querySelectorAll("[data-request]").forEach(restore);
    if (form) count();
  }

  begin();
  addEventListener("pageshow", begin); // after the browser has put back what it remembers of the form
}
