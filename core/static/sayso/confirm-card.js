// <sayso-confirm>: a card for a chat. It shows what waits for the person, and opens Sayso's form to decide it.
// It holds no credential and sends no request: only that form, on Sayso's own origin, can commit.
//
//   card.pending = round.pending;     or the attribute `pending`, as JSON
//   card.waiting = round.waiting;     or the attribute `waiting`: how many wait from other chats and imports
//   sayso-url="https://…"             where those are, if this module is not loaded from Sayso itself
//   session="ID"                      several items open that conversation's list, and not all that waits
//   login-url="/sayso/login"          your view that redirects to an `auto` sign-in link for ?next=; by default, the tenant's
//   return-to="https://…"             where to come back to without a popup; by default, this very page
//
// Events, which bubble: `sayso-decided`, with detail.items = [{id, kind, status, corrected}], and `sayso-closed`.

const NAMES = ["review", "remember", "change", "forget", "preference", "keep", "offer", "request", "confirmed", "declined", "yes", "no", "reset", "later", "history", "messages", "instead", "corrected", "unchanged", "more", "elsewhere"];
const WORDS = {
  en: "Review|Remember this?|Change this memory?|Forget this?|Change a preference?|Keep this file?|Offer this file to your organisation?|Please confirm|Confirmed|Declined|yes|no|reset|Ask you about this later?|Keep what you say, for later chats?|Delete these messages?|In place of:|Confirmed, with your correction|Nothing was changed|and # more|Waiting from other chats and imports: #",
  de: "Prüfen|Soll das gemerkt werden?|Diese Erinnerung ändern?|Soll das vergessen werden?|Einstellung ändern?|Diese Datei behalten?|Diese Datei Ihrer Organisation anbieten?|Bitte bestätigen|Bestätigt|Abgelehnt|ja|nein|zurücksetzen|Später danach fragen?|Ihre Nachrichten für spätere Chats aufbewahren?|Diese Nachrichten löschen?|Anstelle von:|Bestätigt, mit Ihrer Korrektur|Nichts wurde geändert|und # weitere|Offen aus anderen Chats und Importen: #",
  es: "Revisar|¿Recordar esto?|¿Cambiar este recuerdo?|¿Olvidar esto?|¿Cambiar una preferencia?|¿Conservar este archivo?|¿Ofrecer este archivo a tu organización?|Confirma, por favor|Confirmado|Rechazado|sí|no|restablecer|¿Preguntarte por esto más adelante?|¿Guardar lo que dices para otros chats?|¿Eliminar estos mensajes?|En lugar de:|Confirmado, con tu corrección|No se ha cambiado nada|y # más|Pendientes de otros chats e importaciones: #",
  fr: "Examiner|Retenir ceci ?|Modifier ce souvenir ?|Oublier ceci ?|Modifier une préférence ?|Conserver ce fichier ?|Proposer ce fichier à votre organisation ?|Veuillez confirmer|Confirmé|Refusé|oui|non|réinitialiser|Vous en reparler plus tard ?|Conserver vos messages pour les prochaines discussions ?|Supprimer ces messages ?|À la place de :|Confirmé, avec votre correction|Rien n’a été modifié|et # de plus|En attente dans d’autres discussions et imports : #",
  pt: "Revisar|Lembrar disto?|Alterar esta memória?|Esquecer isto?|Alterar uma preferência?|Guardar este arquivo?|Oferecer este arquivo à sua organização?|Confirme, por favor|Confirmado|Recusado|sim|não|redefinir|Perguntar sobre isto mais tarde?|Guardar o que você diz para outras conversas?|Excluir estas mensagens?|No lugar de:|Confirmado, com a sua correção|Nada foi alterado|e mais #|Pendentes de outras conversas e importações: #",
  ja: "確認する|これを記憶しますか？|この記憶を変更しますか？|これを忘れますか？|設定を変更しますか？|このファイルを保存しますか？|このファイルを組織に提供しますか？|確認してください|承認済み|却下済み|はい|いいえ|リセット|あとでこのことを尋ねてもよいですか？|今後のチャットのために発言を保存しますか？|これらのメッセージを削除しますか？|変更前：|修正して承認済み|何も変更されていません|ほか#件|他のチャットやインポートからの確認待ち：#件",
  zh: "查看|要记住这条内容吗？|要更改这条记忆吗？|要忘记这条内容吗？|要更改偏好设置吗？|要保留此文件吗？|要将此文件提供给你的组织吗？|请确认|已确认|已拒绝|是|否|重置|以后可以问你这件事吗？|要保留你说的话，供以后的对话使用吗？|要删除这些消息吗？|取代：|已按你的更正确认|没有任何更改|还有 # 项|其他对话和导入中待确认：# 项",
  ar: "مراجعة|هل تريد تذكّر هذا؟|هل تريد تغيير هذه الذكرى؟|هل تريد نسيان هذا؟|هل تريد تغيير أحد التفضيلات؟|هل تريد الاحتفاظ بهذا الملف؟|هل تريد عرض هذا الملف على مؤسستك؟|يُرجى التأكيد|تم التأكيد|تم الرفض|نعم|لا|إعادة ضبط|هل نسألك عن هذا لاحقًا؟|هل نحتفظ بما تقوله للمحادثات اللاحقة؟|هل تريد حذف هذه الرسائل؟|بدلًا من:|تم التأكيد مع تصحيحك|لم يتغير شيء|و# أخرى|بالانتظار من محادثات وعمليات استيراد أخرى: #",
};
const STYLE = `
  :host { display: block; max-width: 28rem; }
  :host([hidden]) { display: none; }
  section { padding: .75rem 1rem; border: 1px solid color-mix(in srgb, currentColor 25%, transparent); border-radius: .75rem; overflow-wrap: anywhere; }
  ul { margin: 0; padding: 0; list-style: none; }
  li + li { margin-top: .6rem; }
  small { display: block; font-size: .85em; }
  bdi { display: block; overflow: clip; font-weight: 600; }
  button { width: 100%; min-height: 2.75rem; margin-top: .75rem; border: 0; border-radius: .55rem; background: var(--sayso-accent, #0b6b5b); color: var(--sayso-on-accent, #fff); font: inherit; font-weight: 600; cursor: pointer; }
  small bdi { display: inline; font-weight: 400; }
  small b { white-space: nowrap; }
  .elsewhere { margin: 0; padding: 0; background: none; color: inherit; font-size: .85em; font-weight: 400; text-align: start; text-decoration: underline; }
`;
const POPUP = { width: 460, height: 720 };
const MOST_SHOWN = 5;
// As on the form, whose order is `Question` in core/domains.py.
const ORDER = ["forget", "change", "messages", "preference", "history", "remember", "keep", "offer", "later", "request"];
// After a redirect, Sayso has put the outcomes in this parameter, and the card's items wait under this name.
const RETURNED = "sayso_decided";
const OUTCOMES = new RegExp(`[?&]${RETURNED}=([^&]*)`);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // strings become text, never markup
  return made;
}

function question({ kind, action, memory }) {
  if (kind === "memory") return action === "forget" ? "forget" : memory ? "change" : "remember";
  if (kind === "history") return action === "forget" ? "messages" : "history";
  if (kind === "intention") return "later";
  if (kind === "candidate") return action === "shared" ? "offer" : "keep";
  return kind === "proposal" ? "preference" : "request";
}

// Ids sort by time.
const inOrder = (a, b) => ORDER.indexOf(question(a)) - ORDER.indexOf(question(b)) || (a.id < b.id ? -1 : 1);

function translated(item, language) {
  const tags = Object.keys(item.translations ?? {}).filter((tag) => tag.toLowerCase().split(/[-_]/)[0] === language);
  return { ...item, ...item.translations?.[tags.sort()[0]] };
}

const brief = (text) => ([...text].length > 200 ? `${[...text].slice(0, 200).join("")}…` : text);

function subject({ text, old_text, title, action, value, label }, words) {
  if (!title) return text || brief(old_text ?? "");
  if (action === "clear" || action === "reset") return `${title}: ${action === "reset" ? words.reset : "—"}`;
  const shown = label ?? (typeof value === "boolean" ? words[value ? "yes" : "no"] : [value ?? []].flat().join(", "));
  return shown ? `${title}: ${shown}` : title;
}

function row(item, outcome, words) {
  const confirmed = `✓ ${outcome?.corrected ? words.corrected : words.confirmed}`;
  const done = outcome && ({ confirmed, declined: words.declined }[outcome.status] ?? words.unchanged);
  const lines = [element("small", {}, words[question(item)], ...(done ? [" ", element("b", {}, done)] : []))];
  // The card is not told the corrected words, and the proposed ones were not saved.
  if (!outcome?.corrected) lines.push(element("bdi", {}, subject(item, words)));
  if (item.text && item.old_text && item.text !== item.old_text) lines.push(element("small", {}, `${words.instead} `, element("bdi", {}, item.old_text)));
  if (item.messages?.length > 1) lines.push(element("small", {}, words.more.replace("#", item.messages.length - 1)));
  return element("li", { part: "item" }, ...lines);
}

function stored(act, ...value) {
  try {
    return sessionStorage[act](RETURNED, ...value);
  } catch {
    return null; // storage is turned off, so the card says nothing after a redirect
  }
}

// The fallback lets a server-side renderer import this module.
export class SaysoConfirm extends (globalThis.HTMLElement ?? class {}) {
  static observedAttributes = ["pending", "waiting", "lang"];

  #items = [];
  #elsewhere = 0;
  #outcomes = new Map();
  // What was decided during a redirect. It outlasts the page's first `pending`, which no longer has it.
  #returned = [];
  #hasHadItems = false;
  #popup = null;
  #origin = null;
  #watch = 0;
  #live = element("div", { ariaLive: "polite" });

  constructor() {
    super();
    const sheet = new CSSStyleSheet(); // unlike a <style>, this passes a strict CSP
    sheet.replaceSync(STYLE);
    this.attachShadow({ mode: "open" }).adoptedStyleSheets = [sheet];
    this.shadowRoot.append(this.#live);
  }

  get pending() {
    return this.#items;
  }

  set pending(items) {
    this.#items = (items ?? []).filter((item) => /^https?:\/\//.test(item.confirm_url));
    if (this.#hasHadItems) this.#returned = [];
    this.#hasHadItems = true;
    this.#draw();
  }

  get waiting() {
    return this.#elsewhere;
  }

  set waiting(count) {
    this.#elsewhere = Math.max(0, Number(count) || 0);
    this.#draw();
  }

  attributeChangedCallback(name, _, value) {
    if (name === "pending") this.pending = JSON.parse(value || "[]");
    else if (name === "waiting") this.waiting = value;
    else this.#draw();
  }

  connectedCallback() {
    for (const name of ["pending", "waiting"].filter((name) => Object.hasOwn(this, name))) {
      const early = this[name]; // set before this module had loaded
      delete this[name];
      this[name] = early;
    }
    this.#readOutcomes();
    addEventListener("message", this.#hear);
    this.#draw();
  }

  disconnectedCallback() {
    removeEventListener("message", this.#hear);
    clearInterval(this.#watch);
  }

  // Call it from a click, or the browser blocks the popup.
  open() {
    if (this.#undecided.length || this.#elsewhere) this.#open(this.#form(this.#undecided));
  }

  #open(form) {
    if (this.#popup && !this.#popup.closed) return this.#popup.focus();
    const left = Math.round(screenX + (outerWidth - POPUP.width) / 2);
    const features = `popup,width=${POPUP.width},height=${POPUP.height},left=${left},top=${screenY + 60}`;
    this.#origin = form.origin;
    stored("setItem", JSON.stringify(this.#undecided));
    this.#popup = window.open(this.#address(form, { opener: location.origin }), "_blank", features);
    if (!this.#popup) return location.assign(this.#address(form, {}));
    clearInterval(this.#watch);
    this.#watch = setInterval(() => {
      if (!this.#popup.closed) return;
      clearInterval(this.#watch);
      stored("removeItem");
      this.#fire("sayso-closed", {});
    }, 400);
  }

  get #undecided() {
    return this.#items.filter(({ id }) => !this.#outcomes.has(id));
  }

  // The form for these items, or without any the list of all that waits.
  #form(items) {
    if (items.length === 1) return new URL(items[0].confirm_url);
    const list = new URL("/confirm/", this.#items[0]?.confirm_url ?? this.getAttribute("sayso-url") ?? import.meta.url);
    if (items.length && this.getAttribute("session")) list.searchParams.set("session", this.getAttribute("session"));
    return list;
  }

  // A popup gets `return_to` too: an in-app browser may show it in place of this page.
  #address(address, more) {
    const form = new URL(address);
    const back = new URL(this.getAttribute("return-to") ?? location.href, location.href);
    if (back.origin === location.origin) back.search += `${back.search ? "&" : "?"}${RETURNED}=`;
    for (const [name, value] of Object.entries({ ...more, return_to: back })) form.searchParams.set(name, value);
    const login = new URL(this.getAttribute("login-url") || new URL("/confirm/enter", form), location.href);
    login.searchParams.set("next", form.pathname + form.search);
    return login.href;
  }

  #readOutcomes() {
    const [parameter, outcomes] = location.search.match(OUTCOMES) ?? [];
    if (!parameter) return;
    const address = new URL(location.href);
    address.search = location.search.replace(parameter, "");
    history.replaceState(history.state, "", address);
    for (const [id, status, corrected] of outcomes.split("_").map((one) => one.split("."))) {
      this.#outcomes.set(id, { status, corrected });
    }
    this.#returned = JSON.parse(stored("getItem") ?? "[]").filter(({ id }) => this.#outcomes.has(id));
    stored("removeItem");
  }

  // A popup that has closed itself is no longer named as the source.
  #hear = ({ origin, source, data }) => {
    if (origin !== this.#origin || data?.type !== "sayso.decided") return;
    const isItem = ({ id }) => this.#items.some((item) => item.id === id);
    const isOurs = source ? source === this.#popup : this.#elsewhere || data.items.some(isItem);
    const items = data.items.filter(({ id, status }) => status !== "pending" && this.#outcomes.get(id)?.status !== status);
    if (!isOurs || !items.length) return;
    const others = items.filter((item) => !isItem(item) && !this.#outcomes.has(item.id));
    for (const item of items) this.#outcomes.set(item.id, item);
    this.waiting -= others.length;
    this.#fire("sayso-decided", { items });
  };

  #fire(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }

  #draw() {
    const items = [...new Map([...this.#returned, ...this.#items].map((item) => [item.id, item])).values()].sort(inOrder);
    if (!items.length && !this.#elsewhere) return this.#live.replaceChildren();
    const wanted = (this.closest("[lang]")?.lang || navigator.language).toLowerCase().split("-")[0];
    const lang = Object.hasOwn(WORDS, wanted) ? wanted : "en";
    const words = Object.fromEntries(WORDS[lang].split("|").map((text, index) => [NAMES[index], text]));
    const rows = items.slice(0, MOST_SHOWN).map((item) => row(translated(item, wanted), this.#outcomes.get(item.id), words));
    if (items.length > MOST_SHOWN) rows.push(element("li", {}, element("small", {}, words.more.replace("#", items.length - MOST_SHOWN))));
    const card = element("section", { part: "card", lang, dir: lang === "ar" ? "rtl" : "ltr" });
    if (rows.length) card.append(element("ul", {}, ...rows));
    if (this.#undecided.length) card.append(element("button", { part: "button", type: "button", onclick: () => this.open() }, words.review));
    if (this.#elsewhere) {
      const link = { part: "elsewhere", className: "elsewhere", type: "button", onclick: () => this.#open(this.#form([])) };
      card.append(element("button", link, words.elsewhere.replace("#", this.#elsewhere)));
    }
    this.#live.replaceChildren(card);
  }
}

if (globalThis.customElements && !customElements.get("sayso-confirm")) customElements.define("sayso-confirm", SaysoConfirm);
