// An agent that charges one order. Its model is a script, so it needs no account.
// Usage: node agent.js [--faulty]
import { randomUUID } from "node:crypto";
import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { z } from "zod";

const { LOST_REPLY_URL: url, LOST_REPLY_INTENT: order } = process.env;
const isFaulty = process.argv.includes("--faulty");

const charge = tool({
  inputSchema: z.object({ order: z.string() }),
  async execute({ order }, { toolCallId }) {
    const response = await fetch(url, {
      method: "POST",
      // The first fault: when the model tries again, that is a new tool call with a new id.
      headers: { "Idempotency-Key": isFaulty ? toolCallId : order },
      body: JSON.stringify({ order, amount: 5 }),
      signal: AbortSignal.timeout(2000),
    });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return response.json();
  },
});

/** Like a real model, it calls the tool again after an error. */
const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const isDone = prompt.at(-1).content[0].output?.type === "json";
    const input = JSON.stringify({ order });
    const call = { type: "tool-call", toolCallId: randomUUID(), toolName: "charge", input };
    return {
      content: [isDone ? { type: "text", text: "Done." } : call],
      finishReason: { unified: isDone ? "stop" : "tool-calls" },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    };
  },
});

const { steps } = await generateText({
  model,
  tools: { charge },
  prompt: `Charge order ${order}.`,
  stopWhen: stepCountIs(4),
});

// The second fault: the loop ends normally even if every call failed.
const isCharged = steps.some(({ toolResults }) => toolResults.length > 0);
process.exit(isCharged || isFaulty ? 0 : 1);
