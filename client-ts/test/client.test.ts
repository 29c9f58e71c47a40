// Runs against the packed tarball and a real server: see tests/journeys/test_typescript.py.

import assert from "node:assert/strict";
import { test } from "node:test";
import { simulateReadableStream } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { Host, Installation, Invalid, NotFound, StillPending, Unreachable } from "sayso-client";
import { SaysoConfirm } from "sayso-client/confirm-card";
import { chat } from "../examples/streaming-chat.js";

const agent = "acme/helper";
const sayso = new Host();
const sessionOf = async (user: string) => (await sayso.openSession({ user, agent })).id;

test("a write whose answer was lost is retried, and happens once", async () => {
  let attempts = 0;
  const losing = new Host({
    async fetch(url, request) {
      const response = await fetch(url, request);
      if (++attempts === 1) throw new TypeError("lost");
      return response;
    },
  });

  const material = await losing.uploadMaterial(await sessionOf("una"), { file: new File(["Once."], "ü.txt") });

  const listed = await sayso.listMaterials({ user: "una" }).toArray();
  assert.deepEqual([attempts, listed.map(({ id, name }) => [id, name])], [2, [[material.id, "ü.txt"]]]);
  assert.equal((await sayso.waitForParse(material.id)).status, "complete");
  assert.equal(await (await sayso.getMaterialOriginal(material.id)).text(), "Once.");
});

test("an outage is retried and then thrown, and an abort ends the retries", async () => {
  let attempts = 0;
  const down = new Host({ retries: 2, fetch: async () => (attempts++, new Response("", { status: 502 })) });
  await assert.rejects(down.getAgent(agent), Unreachable);
  assert.equal(attempts, 3);
  await assert.rejects(down.getAgent(agent, { signal: AbortSignal.abort() }), { name: "AbortError" });
});

test("lists follow every page", async () => {
  const opened = await Promise.all([1, 2, 3].map(() => sessionOf("pat")));
  const listed = [];
  for await (const session of sayso.listSessions({ user: "pat", limit: 2 })) listed.push(session.id);
  assert.deepEqual(listed.toSorted(), opened.toSorted());
});

test("refusals are typed, and no id can name another route", async () => {
  const round = await sayso.openRound(await sessionOf("rex"));
  const proposal = await round.agent.preferencePropose({ key: "language", value: "de" });
  await assert.rejects(sayso.getMaterial(proposal.id), NotFound);
  await assert.rejects(sayso.waitForDecision(proposal.id, { timeoutMs: 100 }), StillPending);
  // @ts-expect-error the agent is required
  await assert.rejects(sayso.openSession({ user: "rex" }), (error) => error instanceof Invalid && error.field === "agent");
  // @ts-expect-error an optional field keeps its type
  await assert.rejects(sayso.openSession({ user: 7, agent }), Invalid);
  await assert.rejects(sayso.getMaterial("../sessions"), TypeError);
  assert.throws(() => new Host({ key: round.token }), /sayso_hk_/);
});

test("whatever a model calls comes back as text", async () => {
  const { dispatch } = await sayso.openRound(await sessionOf("max"));
  const calls = [["../sessions"], ["shell"], ["preference_get", "{"], ["preference_get", '{"user": "bob"}']] as const;
  const answers = await Promise.all(calls.map(([tool, input]) => dispatch(tool, input)));
  assert.deepEqual(answers.map((text) => JSON.parse(text).code), ["unknown_tool", "unknown_tool", "malformed", "invalid"]);
});

test("apply joins the round to a history, and a role with no tools filters all", async () => {
  const session = await sessionOf("ida");
  await sayso.putRole(session, "dev", { tools: [] });
  const round = await sayso.openRound(session);
  const [system, data] = round.messages.map(({ content }) => content);
  const result = { role: "user", content: [{ type: "tool_result" }] };
  const history = [{ role: "system", content: "Be kind." }, { role: "user", content: "Hi" }, result];

  assert.deepEqual(round.apply(history), [
    { role: "system", content: system?.replace(round.prompt, "Be kind.") },
    { role: "user", content: `${data}\n\nHi` },
    result,
  ]);
  assert.equal(history[1]?.content, "Hi");
  assert.deepEqual([round.filterTools({ mail: 1 }), round.filterSkills({ mail: 1 }), round.geminiTools], [{}, { mail: 1 }, []]);
});

test("a tenant is made, given a document under an id with slashes, and deleted", async () => {
  const installation = new Installation();
  await installation.putTenant("typescript", { title: "TypeScript" });
  const host = new Host({ key: (await installation.createHostKey("typescript")).key });
  await host.putCollection("handbook", { title: "Handbook" });

  const document = await host.putDocument("handbook", "hr/leave 1.md", { file: new Blob(["Ask."]), name: "leave.md" });

  assert.deepEqual([document.external_id, document.name], ["hr/leave 1.md", "leave.md"]);
  assert.equal((await installation.deleteTenant("typescript", { confirm: "typescript" })).counts["materials"], 1);
});

test("the example streams a reply, and its model's tool call becomes a proposal", async () => {
  const usage = {
    inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 0, text: 0, reasoning: 0 },
  };
  const finish = (unified: "tool-calls" | "stop") => ({ type: "finish", finishReason: { unified, raw: unified }, usage }) as const;
  const turns = [
    [{ type: "tool-call", toolCallId: "1", toolName: "memory_propose", input: '{"text": "Is vegetarian."}' }, finish("tool-calls")],
    [{ type: "text-start", id: "t" }, { type: "text-delta", id: "t", delta: "Noted." }, { type: "text-end", id: "t" }, finish("stop")],
  ] as const;
  let turn = 0;
  const model = new MockLanguageModelV3({ doStream: async () => ({ stream: simulateReadableStream({ chunks: [...turns[turn++]] }) }) });

  const reply = await chat(model, "vera", "chat-1", [], "I am vegetarian.");

  assert.equal(await reply.text(), "Noted.");
  const [first, second] = model.doStreamCalls.map((call) => JSON.stringify(call));
  assert.match(first, /preferences.*I am vegetarian/);
  assert.match(first, /"name":"memory_propose".*?"required":\["text"\]/);
  assert.match(second, /confirm_url/);
  const waiting = await sayso.listConfirmations({ user: "vera", status: "pending" }).toArray();
  assert.deepEqual(waiting.map(({ kind }) => kind), ["memory"]);
});

test("the confirm card can be imported on a server", () => {
  assert.equal(typeof SaysoConfirm.prototype.open, "function");
});
