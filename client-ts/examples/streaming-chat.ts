// A streaming chat on the Vercel AI SDK. The lines that Sayso adds end in `// +`.

import { type LanguageModel, type ModelMessage, stepCountIs, streamText } from "ai";
import { Host } from "sayso-client"; // +

const sayso = new Host(); // +
await sayso.putAgent("acme/helper", { memories: true, intentions: { later_session: true } }); // +

/** `user` comes from your own login, never from the request's body. */
export async function chat(model: LanguageModel, user: string, chatId: string, earlier: ModelMessage[], question: string) {
  const messages: ModelMessage[] = [...earlier, { role: "user", content: question }];
  const session = await sayso.openSession({ user, agent: "acme/helper", external_id: chatId }); // +
  const round = await sayso.openRound(session.id, { query: question, include: ["session", "profile"] }); // +
  const options = { model, system: "You are Acme's assistant.", stopWhen: stepCountIs(5) };
  const result = streamText(round.forAiSdk(messages, options)); // +
  return result.toTextStreamResponse();
}
