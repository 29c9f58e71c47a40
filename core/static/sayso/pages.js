// Every page works without this. It adds upload progress, live status, times in the reader's zone, copying,
// links that submit themselves, and a popup's report to its opener.
"use strict";

const parse = (html) => new DOMParser().parseFromString(html, "text/html");

function localiseTimes() {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  for (const time of document.querySelectorAll("time[datetime]")) {
    time.textContent = format.format(new Date(time.dateTime));
  }
}

// An element with an id and `data-live` is fetched again until the server stops marking it so.
async function refreshLiveParts() {
  const parts = document.querySelectorAll("[data-live]");
  if (!parts.length) return;
  const response = document.hidden ? null : await fetch(location.href, { redirect: "manual" }).catch(() => null);
  if (response?.ok) {
    const page = parse(await response.text());
    for (const part of parts) {
      const fresh = page.getElementById(part.id);
      if (!fresh) return location.reload();
      if (fresh.innerHTML !== part.drawn) part.replaceChildren(...fresh.cloneNode(true).childNodes);
      part.drawn = fresh.innerHTML;
      part.toggleAttribute("data-live", fresh.hasAttribute("data-live"));
    }
    localiseTimes();
  } else if (response && response.status < 500) {
    return location.reload();
  }
  setTimeout(refreshLiveParts, 1500);
}

document.addEventListener("change", ({ target: input }) => {
  if (!input.dataset.largest) return;
  input.setCustomValidity(input.files[0]?.size > Number(input.dataset.largest) ? input.dataset.tooLarge : "");
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.hasAttribute("data-upload")) return;
  event.preventDefault();
  const bar = form.querySelector("progress");
  const request = new XMLHttpRequest();
  form.querySelector("button").disabled = true;
  bar.hidden = false;
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.onerror = () => form.submit();
  request.onload = () => {
    const main = parse(request.responseText).querySelector("main");
    if (request.responseURL !== form.action) location.assign(request.responseURL);
    else if (main) document.querySelector("main").replaceWith(main);
    else form.submit(); // a proxy's own error page, which the browser shows best
  };
  request.open("POST", form.action);
  request.send(new FormData(form));
});

document.addEventListener("click", async ({ target: button }) => {
  if (button.dataset?.copy === undefined) return;
  if (navigator.clipboard) await navigator.clipboard.writeText(button.dataset.copy);
  else copyOverPlainHttp(button.dataset.copy);
  button.textContent = button.dataset.copied;
});

function copyOverPlainHttp(text) {
  const fill = (event) => (event.clipboardData.setData("text/plain", text), event.preventDefault());
  document.addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
}

// The server names only an origin that the tenant has registered, and the browser delivers to no other.
function reportToOpener(report) {
  const leave = () => {
    if (window.opener) window.close();
    // An in-app browser may have shown this page in place of the chat, or may refuse to close it.
    if (report.return_to) setTimeout(() => location.replace(report.return_to), window.opener ? 500 : 0);
  };
  if (report.message.items.length) window.opener?.postMessage(report.message, report.origin);
  document.querySelector("[data-leaves]")?.addEventListener("click", () => window.opener && window.close());
  if (report.leave) leave();
}

const report = document.getElementById("report");
if (report) reportToOpener(JSON.parse(report.textContent));
document.querySelector("form[data-submits-itself]")?.submit();
for (const part of document.querySelectorAll("[data-needs-script]")) part.hidden = false;
localiseTimes();
setTimeout(refreshLiveParts, 1000);

// Times are shown in the browser's zone, so a day that is searched for must be read in it too.
for (const field of document.querySelectorAll("[data-time-zone]")) field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
