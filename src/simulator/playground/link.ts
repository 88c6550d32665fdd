// Readers keep these links, so a change to what they mean needs a new FORMAT.
import { UsageError } from "../../common/errors.ts";
import { fieldsOf, MAX_STEPS, parseSchedule, type Schedule } from "../model/machine/schedule.ts";
import type { Step } from "../model/machine/steps.ts";

/** Format 2 adds the reader's place. A link without steps ahead is still written as format 1. */
const FORMAT = 2;
export const MAX_LINK_LENGTH: number = 20 * MAX_STEPS;

const LETTERS: Readonly<Record<Step["action"], string>> = {
  transaction: "t",
  send: "s",
  finish: "f",
  crash: "c",
  "crash-before-commit": "b",
  handle: "h",
  reply: "r",
  "lost-request": "q",
  "lost-reply": "p",
  "late-request": "d",
  "receiver-crash": "x",
  "lease-expiry": "l",
  "receipt-expiry": "e",
  wait: "w",
  "start-late": "o",
  statement: "m",
  "read-clock": "k",
  "failed-transaction": "a",
  deadlock: "v",
  "error-reply": "g",
  "error-before-arrival": "u",
  "repeated-request": "n",
  pause: "z",
  "lease-expiry-begins": "i",
  "receipt-expiry-begins": "j",
  "lost-commit-reply": "y",
  "crash-and-rename": "N",
  "lease-ends": "L",
  "falling-ids": "F",
};
/**
 * Some actions can be taken by several kinds of actor. A capital then says which, unless it is a
 * worker: "m1" is a statement of worker 1, and "mR1" is one of request 1.
 */
const CAPITALS: Readonly<Record<string, string>> = { request: "R", caller: "C", chore: "O" };
const ACTIONS = new Map(Object.entries(LETTERS).map(([action, letter]) => [letter, action]));

export interface Linked {
  readonly protocolName: string;
  readonly schedule: Schedule;
  /** How many steps have been taken, if not all. */
  readonly position?: number;
}

/** The address, within the page, that opens a schedule in the playground labelled `id`. */
export function playgroundLink(
  protocolName: string,
  schedule: Schedule,
  id = "fig-playground",
): string {
  return writeLink({ protocolName, schedule }, id);
}

export function writeLink({ protocolName, schedule, position }: Linked, id: string): string {
  const { workers, steps } = parseSchedule(schedule);
  const run = [encodeName(protocolName), workers, steps.map(encodeStep).join("")];
  const hasStepsAhead = position !== undefined && position < steps.length;
  return `#${(hasStepsAhead ? [id, 2, ...run, position] : [id, 1, ...run]).join(":")}`;
}

/** Gives nothing for an address that is not meant for this playground, and throws for a bad one. */
export function readLink(hash: string, id: string): Linked | undefined {
  const prefix = `#${id}:`;
  if (!hash.startsWith(prefix)) return undefined;
  if (hash.length > MAX_LINK_LENGTH) {
    throw new UsageError(`A link has at most ${MAX_LINK_LENGTH} characters.`);
  }
  const [format = "", ...parts] = hash.slice(prefix.length).split(":");
  if (/^\d{1,6}$/.test(format) && Number(format) > FORMAT) {
    throw new UsageError(`It has format ${format}, which needs a newer edition of this report.`);
  }
  const [name = "", workers = "", steps = "", position] = parts;
  const written = steps.match(/[a-zA-Z][RCO]?\d*/g) ?? [];
  const hasPlace = /^\d+$/.test(position ?? "") && Number(position) <= written.length;
  const isWhole =
    format === "2" ? parts.length === 4 && hasPlace : format === "1" && parts.length === 3;
  if (!isWhole || !/^\d+$/.test(workers) || written.join("") !== steps) {
    throw new UsageError(`It is damaged. A link looks like ${prefix}1:outbox-dedup:1:t1s1h1.`);
  }
  const decoded = written.map(decodeStep);
  return {
    protocolName: decodeName(name),
    schedule: parseSchedule({ format: 1, workers: Number(workers), steps: decoded }),
    ...(hasPlace && { position: Number(position) }),
  };
}

/** Also encodes brackets and asterisks, which would break a Markdown link. */
function encodeName(name: string): string {
  const escaped = (character: string): string => `%${character.charCodeAt(0).toString(16)}`;
  return encodeURIComponent(name).replace(/[!'()*]/g, escaped);
}

function decodeName(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw new UsageError("The name of its protocol is damaged.");
  }
}

function encodeStep({ action, ...rest }: Step): string {
  const [field = "", number = ""] = Object.entries(rest)[0] ?? [];
  const capital = field === fieldsOf(action)[0] ? "" : (CAPITALS[field] ?? "");
  return `${LETTERS[action]}${capital}${number}`;
}

/** `parseSchedule` checks the field and its number. */
function decodeStep(text: string, index: number): unknown {
  const action = ACTIONS.get(text.charAt(0));
  if (!action) throw new UsageError(`Its step ${index + 1} has the unknown letter ${text[0]}.`);
  const named = Object.keys(CAPITALS).find((field) => CAPITALS[field] === text[1]);
  return { action, [named ?? fieldsOf(action)[0] ?? ""]: Number(text.slice(named ? 2 : 1)) };
}
