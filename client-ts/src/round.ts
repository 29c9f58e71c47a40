import type { Agent } from "./agent.js";
import { merge, type SystemMessage, type UserMessage } from "./chat.js";
import type { Schemas } from "./types.js";

type JsonSchema = { type: "object"; [keyword: string]: unknown };

/** A tool of the Vercel AI SDK, from version 6. Its schema is a Standard Schema, which needs no import. */
export interface AiTool {
  description: string;
  inputSchema: {
    "~standard": {
      version: 1;
      vendor: string;
      validate(value: unknown): { value: unknown };
      jsonSchema: { input(): JsonSchema; output(): JsonSchema };
    };
  };
  execute(input: unknown, options?: { abortSignal?: AbortSignal }): Promise<string>;
}

type Prompt = string | SystemMessage | readonly SystemMessage[];

/** The AI SDK calls a prompt `system` up to version 6, and `instructions` from 7, which takes both. */
type OwnOptions = { system?: Prompt; instructions?: Prompt; tools?: Record<string, unknown> };

type AiSdkOptions<Message, Own> = Omit<Own, keyof OwnOptions> & {
  system: Own extends { system: object } | { instructions: object } ? SystemMessage[] : string;
  messages: (Message | UserMessage)[];
  tools: Record<string, AiTool | (Own extends { tools: infer Tools } ? Tools[keyof Tools] : never)>;
};

/** What one model turn needs. */
export interface Round extends Required<Schemas["Round"]> {
  /** It holds the round's token, and never the host's key. */
  agent: Agent;
  dispatch: Agent["dispatch"];
  /**
   * The messages to send for `history`, which is left as it is. There is one system message, the same on
   * every turn, and the round's data is joined to the last user message.
   */
  apply<Message extends object>(history: readonly Message[] | string): (Message | SystemMessage | UserMessage)[];
  /**
   * The options of the AI SDK's `streamText` or `generateText`. Pass all of your own through it: your `system`
   * or `instructions` is joined to Sayso's prompt, and those of your `tools` that the role allows to its tools.
   */
  forAiSdk<Message extends object, Own extends object = object>(
    history: readonly Message[],
    own?: Own & OwnOptions,
  ): AiSdkOptions<Message, Own>;
  aiTools: Record<string, AiTool>;
  openaiTools: { type: "function"; function: { name: string; description: string; parameters: JsonSchema } }[];
  /** For OpenAI's Responses API. Its strict mode would make every argument required. */
  responsesTools: { type: "function"; name: string; description: string; parameters: JsonSchema; strict: false }[];
  anthropicTools: { name: string; description: string; input_schema: JsonSchema }[];
  geminiTools: { functionDeclarations: { name: string; description: string; parametersJsonSchema: JsonSchema }[] }[];
  /** Whether the role allows one of your own tools. Ask before running it: a model can name any tool. */
  allowsTool(name: string): boolean;
  /** Those of your own tools, by name, that the role allows. */
  filterTools<Tool>(tools: Record<string, Tool>): Record<string, Tool>;
  /** Those of your skills, by name, that the role allows. */
  filterSkills<Skill>(skills: Record<string, Skill>): Record<string, Skill>;
}

export function asRound(opened: Schemas["Round"], agent: Agent): Round {
  const { messages = [], tools = [], role } = opened;
  const [system = "", data = ""] = messages.map(({ content }) => content);
  const listed = tools.map(({ name, description, input_schema }) => ({ name, description, schema: input_schema as JsonSchema }));
  const aiTools = Object.fromEntries(listed.map((tool) => [tool.name, aiTool(agent, tool)]));
  const declarations = listed.map(({ schema, ...named }) => ({ ...named, parametersJsonSchema: schema }));
  const apply: Round["apply"] = (history) => merge(system, data, history, opened.prompt_is_default ? opened.prompt : "");
  return {
    ...opened,
    messages,
    tools,
    agent,
    dispatch: agent.dispatch.bind(agent),
    apply,
    forAiSdk<Message extends object, Own extends object>(history: readonly Message[], own?: Own & OwnOptions) {
      const { system: ownSystem, instructions, tools: ownTools = {}, ...others }: OwnOptions = own ?? {};
      const taken = Object.keys(ownTools).find((name) => name in aiTools);
      if (taken) throw new TypeError(`Sayso has a tool named ${taken}. Give yours another name.`);
      const prompts = [instructions ?? ownSystem ?? []].flat().map(asSystemMessage);
      const last = prompts.splice(-1);
      const [first, ...rest] = apply([...last, ...history]) as [SystemMessage, ...Message[]];
      // A message of the application's own may carry `providerOptions`, which a text could not.
      const isText = typeof (instructions ?? ownSystem ?? "") === "string";
      return {
        ...others,
        system: isText ? first.content : [...prompts, first],
        messages: rest,
        tools: { ...allowed(role.tools, ownTools), ...aiTools },
      } as AiSdkOptions<Message, Own>;
    },
    aiTools,
    openaiTools: listed.map(({ schema, ...named }) => ({ type: "function", function: { ...named, parameters: schema } })),
    responsesTools: listed.map(({ schema, ...named }) => ({ type: "function", ...named, parameters: schema, strict: false })),
    anthropicTools: listed.map(({ schema, ...named }) => ({ ...named, input_schema: schema })),
    geminiTools: declarations.length > 0 ? [{ functionDeclarations: declarations }] : [],
    allowsTool: (name) => allows(role.tools, name),
    filterTools: (own) => allowed(role.tools, own),
    filterSkills: (own) => allowed(role.skills, own),
  };
}

function asSystemMessage(prompt: string | SystemMessage): SystemMessage {
  return typeof prompt === "string" ? { role: "system", content: prompt } : prompt;
}

function aiTool(agent: Agent, { name, description, schema }: { name: string; description: string; schema: JsonSchema }): AiTool {
  const copy = () => structuredClone(schema); // the SDK edits what it is given
  return {
    description,
    // The server validates, and its refusal tells the model what to mend.
    inputSchema: {
      "~standard": { version: 1, vendor: "sayso", validate: (value) => ({ value }), jsonSchema: { input: copy, output: copy } },
    },
    execute: (input, options) => agent.dispatch(name, input, { signal: options?.abortSignal }),
  };
}

/** Null allows everything, and an empty list nothing. */
function allows(names: string[] | null, name: string): boolean {
  return names === null || names.includes(name);
}

function allowed<Item>(names: string[] | null, items: Record<string, Item>): Record<string, Item> {
  return Object.fromEntries(Object.entries(items).filter(([name]) => allows(names, name)));
}
