// <sayso-confirm>: a card for a chat. It shows what waits for the person, and opens Sayso's form to decide it.
// It holds no credential and sends no request: only that form, on Sayso's own origin, can commit.
//
//   card.pending = round.pending;     or the attribute `pending`, as JSON
//   session="ID"                      several items open that conversation's list, and not all that waits
//   login-url="/sayso/login"          your view that redirects to an `auto` sign-in link for ?next=
//   return-to="https://…"             where to come back to without a popup; by default, this very page
//
// Events, which bubble: `sayso-decided`, with detail.items = [{id, kind, status}], and `sayso-closed`.

const NAMES = ["review", "remember", "change", "forget", "preference", "keep", "offer", "request", "confirmed", "declined", "unsaved", "yes", "no", "reset", "later", "history"];
const WORDS = {
  en: "Review|Remember this?|Change this memory?|Forget this?|Change a preference?|Keep this file?|Offer this file to your organisation?|Please confirm|Confirmed|Declined|Not saved|yes|no|reset|Ask you about this later?|Keep what you say, for later chats?",
  de: "Prüfen|Soll das gemerkt werden?|Diese Erinnerung ändern?|Soll das vergessen werden?|Einstellung ändern?|Diese Datei behalten?|Diese Datei Ihrer Organisation anbieten?|Bitte bestätigen|Bestätigt|Abgelehnt|Nicht gespeichert|ja|nein|zurücksetzen|Später danach fragen?|Ihre Nachrichten für spätere Chats aufbewahren?",
  es: "Revisar|¿Recordar esto?|¿Cambiar este recuerdo?|¿Olvidar esto?|¿Cambiar una preferencia?|¿Conservar este archivo?|¿Ofrecer este archivo a tu organización?|Confirma, por favor|Confirmado|Rechazado|No guardado|sí|no|restablecer|¿Preguntarte por esto más adelante?|¿Guardar lo que dices para otros chats?",
  fr: "Examiner|Retenir ceci ?|Modifier ce souvenir ?|Oublier ceci ?|Modifier une préférence ?|Conserver ce fichier ?|Proposer ce fichier à votre organisation ?|Veuillez confirmer|Confirmé|Refusé|Non enregistré|oui|non|réinitialiser|Vous en reparler plus tard ?|Conserver vos messages pour les prochaines discussions ?",
  pt: "Revisar|Lembrar disto?|Alterar esta memória?|Esquecer isto?|Alterar uma preferência?|Guardar este arquivo?|Oferecer este arquivo à sua organização?|Confirme, por favor|Confirmado|Recusado|Não salvo|sim|não|redefinir|Perguntar sobre isto mais tarde?|Guardar o que você diz para outras conversas?",
  ja: "確認する|これを記憶しますか？|この記憶を変更しますか？|これを忘れますか？|設定を変更しますか？|このファイルを保存しますか？|このファイルを組織に提供しますか？|確認してください|承認済み|却下済み|未保存|はい|いいえ|リセット|あとでこのことを尋ねてもよいですか？|今後のチャットのために発言を保存しますか？",
  zh: "查看|要记住这条内容吗？|要更改这条记忆吗？|要忘记这条内容吗？|要更改偏好设置吗？|要保留此文件吗？|要将此文件提供给你的组织吗？|请确认|已确认|已拒绝|未保存|是|否|重置|以后可以问你这件事吗？|要保留你说的话，供以后的对话使用吗？",
  ar: "مراجعة|هل تريد تذكّر هذا؟|هل تريد تغيير هذه الذكرى؟|هل تريد نسيان هذا؟|هل تريد تغيير أحد التفضيلات؟|هل تريد الاحتفاظ بهذا الملف؟|هل تريد عرض هذا الملف على مؤسستك؟|يُرجى التأكيد|تم التأكيد|تم الرفض|لم يُحفظ|نعم|لا|إعادة ضبط|هل نسألك عن هذا لاحقًا؟|هل نحتفظ بما تقوله للمحادثات اللاحقة؟",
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
`;
const POPUP = { width: 460, height: 720 };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // strings become text, never markup
  return made;
}

function question({ kind, action }, words) {
  if (kind === "memory") return action === "forget" || action === "change" ? words[action] : words.remember;
  if (kind === "history") return action === "forget" ? words.forget : words.history;
  if (kind === "intention") return words.later;
  if (kind === "candidate") return action === "shared" ? words.offer : words.keep;
  return kind === "proposal" ? words.preference : words.request;
}

function translated(item, language) {
  const tags = Object.keys(item.translations ?? {}).filter((tag) => tag.toLowerCase().split(/[-_]/)[0] === language);
  return { ...item, ...item.translations?.[tags.sort()[0]] };
}

function subject({ text, title, action, value, label }, words) {
  if (!title) return text ?? "";
  if (action === "clear" || action === "reset") return `${title}: ${action === "reset" ? words.reset : "—"}`;
  const shown = label ?? (typeof value === "boolean" ? words[value ? "yes" : "no"] : [value ?? []].flat().join(", "));
  return shown ? `${title}: ${shown}` : title;
}

// The fallback lets a server-side renderer import this module.
export class SaysoConfirm extends (globalThis.HTMLElement ?? class {}) {
  static observedAttributes = ["pending", "lang"];

  #items = [];
  #statuses = new Map();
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
    this.#draw();
  }

  attributeChangedCallback(name, _, value) {
    if (name === "pending") this.pending = JSON.parse(value || "[]");
    else this.#draw();
  }

  connectedCallback() {
    if (Object.hasOwn(this, "pending")) {
      const early = this.pending; // set before this module had loaded
      delete this.pending;
      this.pending = early;
    }
    addEventListener("message", this.#hear);
    this.#draw();
  }

  disconnectedCallback() {
    removeEventListener("message", this.#hear);
    clearInterval(this.#watch);
  }

  // Call it from a click, or the browser blocks the popup.
  open() {
    if (!this.#waiting.length) return;
    if (this.#popup && !this.#popup.closed) return this.#popup.focus();
    const left = Math.round(screenX + (outerWidth - POPUP.width) / 2);
    const features = `popup,width=${POPUP.width},height=${POPUP.height},left=${left},top=${screenY + 60}`;
    this.#origin = new URL(this.#waiting[0].confirm_url).origin;
    this.#popup = window.open(this.#address({ opener: location.origin }), "_blank", features);
    if (!this.#popup) return location.assign(this.#address({}));
    clearInterval(this.#watch);
    this.#watch = setInterval(() => {
      if (!this.#popup.closed) return;
      clearInterval(this.#watch);
      this.#fire("sayso-closed", {});
    }, 400);
  }

  get #waiting() {
    return this.#items.filter(({ id }) => !this.#statuses.has(id));
  }

  // A popup gets `return_to` too: an in-app browser may show it in place of this page.
  #address(more) {
    const [first, ...others] = this.#waiting;
    const form = new URL(others.length ? "/confirm/" : first.confirm_url, first.confirm_url);
    if (others.length && this.getAttribute("session")) form.searchParams.set("session", this.getAttribute("session"));
    const query = { ...more, return_to: new URL(this.getAttribute("return-to") ?? location.href, location.href) };
    for (const [name, value] of Object.entries(query)) form.searchParams.set(name, value);
    if (!this.getAttribute("login-url")) return form.href;
    const login = new URL(this.getAttribute("login-url"), location.href);
    login.searchParams.set("next", form.pathname + form.search);
    return login.href;
  }

  // A popup that has closed itself is no longer named as the source, so its items' ids count too.
  #hear = ({ origin, source, data }) => {
    if (origin !== this.#origin || data?.type !== "sayso.decided") return;
    const isOurs = source ? source === this.#popup : data.items.some(({ id }) => this.#waiting.some((item) => item.id === id));
    const items = data.items.filter(({ id, status }) => status !== "pending" && this.#statuses.get(id) !== status);
    if (!isOurs || !items.length) return;
    for (const { id, status } of items) this.#statuses.set(id, status);
    this.#draw();
    this.#fire("sayso-decided", { items });
  };

  #fire(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }

  #draw() {
    if (!this.#items.length) return this.#live.replaceChildren();
    const wanted = (this.closest("[lang]")?.lang || navigator.language).toLowerCase().split("-")[0];
    const lang = Object.hasOwn(WORDS, wanted) ? wanted : "en";
    const words = Object.fromEntries(WORDS[lang].split("|").map((text, index) => [NAMES[index], text]));
    const rows = this.#items.map((item) => {
      const status = this.#statuses.get(item.id);
      const outcome = { confirmed: `✓ ${words.confirmed}`, declined: words.declined }[status] ?? words.unsaved;
      const heading = element("small", {}, status ? outcome : question(item, words));
      return element("li", { part: "item" }, heading, element("bdi", {}, subject(translated(item, wanted), words)));
    });
    const card = element("section", { part: "card", lang, dir: lang === "ar" ? "rtl" : "ltr" }, element("ul", {}, ...rows));
    if (this.#waiting.length) card.append(element("button", { part: "button", type: "button", onclick: () => this.open() }, words.review));
    this.#live.replaceChildren(card);
  }
}

if (globalThis.customElements && !customElements.get("sayso-confirm")) customElements.define("sayso-confirm", SaysoConfirm);
