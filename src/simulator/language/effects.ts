import { canonicalJson, checkRequest, type Request } from "./messages.ts";
import { step } from "./mistakes.ts";
import type { Statements } from "./steps.ts";
import { defineLog } from "./tables.ts";

/** One row for each part that was really reserved. Nothing here prevents a duplicate. */
export const effects = defineLog("effects", {
  intent: "text",
  tenant: "text",
  key: "text",
  parameters: "text",
});

/** Reserves the part, and gives the reservation's name. The order of two names means nothing. */
export const applyEffect = step(function* (request: Request): Statements<string> {
  checkRequest({ ...request, kind: "effect" });
  const { intent, tenant, key } = request;
  const parameters = canonicalJson(request.parameters);
  return `R-${yield* effects.append({ intent, tenant, key, parameters })}`;
});
