/** Fits a round's messages into a history, as chat APIs accept them. */

export interface SystemMessage {
  role: "system";
  content: string;
}

export interface UserMessage {
  role: "user";
  content: string;
}

type Part = { type?: string; text?: string; functionResponse?: unknown };
type Loose = { role?: unknown; type?: unknown; content?: unknown; parts?: Part[] };

/**
 * A new list: one system message, then the history with `data` at the start of the last question.
 * `system` may start with `standIn`, a persona that gives way to the history's own system message.
 */
export function merge<Message extends object>(system: string, data: string, history: readonly Message[] | string, standIn = "") {
  const chat: Loose[] = typeof history === "string" ? [{ role: "user", content: history }] : [...history];
  const message = (role: string, text: string) => (chat.some(isGemini) ? { role, parts: [{ text }] } : { role, content: text });
  const own = chat[0] && ["system", "developer"].includes(roleOf(chat[0])) ? chat.shift() : undefined;
  const first = own ? withText(own, system.slice(standIn.length).trimStart(), "after") : message("system", system);
  const question = chat.findLast(isQuestion);
  if (question) chat[chat.lastIndexOf(question)] = withText(question, data, "before");
  else chat.unshift(message("user", data));
  return [first, ...chat] as (Message | SystemMessage | UserMessage)[];
}

/** LangChain calls it the type, and the user human. */
function roleOf({ role, type }: Loose): string {
  return String(role ?? type).replace("human", "user");
}

function isGemini(message: Loose): message is Loose & { parts: Part[] } {
  return Array.isArray(message.parts) && message.content === undefined;
}

const isResult = (part: Part) => part.type === "tool_result" || part.functionResponse;

/** Anthropic and Gemini send tool results as user messages too, and no text may come before them. */
function isQuestion(message: Loose): boolean {
  return roleOf(message) === "user" && !parts(message.content ?? message.parts).some(isResult);
}

/** A copy, of the same kind. */
function withText(message: Loose, text: string, place: "before" | "after"): Loose {
  if (isGemini(message)) {
    return { ...message, parts: place === "before" ? [{ text }, ...message.parts] : [...message.parts, { text }] };
  }
  const content = place === "before" ? joined(text, message.content) : joined(message.content, text);
  // LangChain's messages are instances, whose constructor takes their fields.
  const Kind = message.constructor as new (fields: Loose) => Loose;
  return message.role === undefined ? new Kind({ ...message, content }) : { ...message, content };
}

function joined(first: unknown, second: unknown): unknown {
  if (typeof first === "string" && typeof second === "string") return `${first}\n\n${second}`;
  // OpenAI's Responses API has another name for a text part.
  const isResponses = [...parts(first), ...parts(second)].some(({ type = "" }) => /^input_(?!audio)/.test(type));
  const type = isResponses ? "input_text" : "text";
  return [...parts(first, type), ...parts(second, type)];
}

function parts(content: unknown, type = "text"): Part[] {
  return typeof content === "string" ? [{ type, text: content }] : Array.isArray(content) ? content : [];
}
