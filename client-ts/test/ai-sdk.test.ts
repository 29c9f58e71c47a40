// A turn with a tool call, on each version of the AI SDK, against a real server.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as six from "ai";
import { MockLanguageModelV3 } from "ai/test";
import * as seven from "ai7";
import { MockLanguageModelV3 as MockForSeven } from "ai7/test";
import { Host, type Round } from "sayso-client";
import { z } from "zod";

const sayso = new Host();
const messages = [{ role: "user" as const, content: "I sail." }];
const weather = { description: "The weather.", inputSchema: z.object({}), execute: async () => "Windy." };
const call = (toolName: string, input: string) => ({ type: "tool-call" as const, toolCallId: toolName, toolName, input });

/** Calls one of Sayso's tools and one of the application's, and then answers. */
function script() {
  const usage = {
    inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 0, text: 0, reasoning: 0 },
  };
  const steps = [
    { content: [call("memory_propose", '{"text": "Sails."}'), call("weather", "{}")], unified: "tool-calls" as const },
    { content: [{ type: "text" as const, text: "Noted." }], unified: "stop" as const },
  ];
  let step = 0;
  return {
    async doGenerate() {
      const { content, unified } = steps[step++];
      return { content, finishReason: { unified, raw: unified }, usage, warnings: [] };
    },
  };
}

const turns = {
  async "6, with system"(round: Round) {
    const model = new MockLanguageModelV3(script());
    const own = { model, system: "Be nautical.", tools: { weather }, stopWhen: six.stepCountIs(3) };
    return { text: (await six.generateText(round.forAiSdk(messages, own))).text, calls: model.doGenerateCalls };
  },
  async "7, with instructions"(round: Round) {
    const model = new MockForSeven(script());
    const own = { model, instructions: "Be nautical.", tools: { weather }, stopWhen: seven.isStepCount(3) };
    return { text: (await seven.generateText(round.forAiSdk(messages, own))).text, calls: model.doGenerateCalls };
  },
  async "7, with instructions as messages"(round: Round) {
    const model = new MockForSeven(script());
    const instructions = [{ role: "system" as const, content: "Be nautical." }];
    const own = { model, instructions, tools: { weather }, stopWhen: seven.isStepCount(3) };
    return { text: (await seven.generateText(round.forAiSdk(messages, own))).text, calls: model.doGenerateCalls };
  },
};

for (const [version, turn] of Object.entries(turns)) {
  test(`version ${version} keeps the application's prompt and tools beside Sayso's`, async () => {
    const round = await sayso.openRound((await sayso.openSession({ user: version, agent: "acme/helper" })).id);

    const { text, calls } = await turn(round);

    const [system, question] = calls[0].prompt;
    const [expected] = round.apply([{ role: "system", content: "Be nautical." }]);
    assert.deepEqual([text, system.role, system.content], ["Noted.", "system", expected.content]);
    assert.match(JSON.stringify(question), /preferences.*I sail/);
    assert.match(JSON.stringify(calls[1].prompt), /confirm_url.*Windy/);
  });
}

test("the role decides which of the application's tools are offered, and Gemini's messages keep their shape", async () => {
  const { id } = await sayso.openSession({ user: "gem", agent: "acme/helper" });
  await sayso.putRole(id, "dev", { tools: ["weather"] });
  const round = await sayso.openRound(id);
  const [system, data] = round.messages.map(({ content }) => content);
  const result = { role: "user", parts: [{ functionResponse: {} }] };

  assert.deepEqual(Object.keys(round.forAiSdk(messages, { tools: { weather, mail: weather } }).tools), ["weather"]);
  assert.deepEqual(round.apply([{ role: "user", parts: [{ text: "Hi" }] }, result]), [
    { role: "system", parts: [{ text: system }] },
    { role: "user", parts: [{ text: data }, { text: "Hi" }] },
    result,
  ]);
});
