// In modules, not in cells, because the playground runs them in the page as well.
import type { Protocol } from "lost-reply/simulator";
import { doneOn, failJobAfterError } from "./accepted.ts";
import { checkedClaimFor, claimFor, claimForever } from "./claims.ts";
import { commitRetried, commitRetriedSafely } from "./commit-retry.ts";
import { withDeadline } from "./deadline.ts";
import { epochCheckedOnce } from "./epoch-race.ts";
import { keyInRow } from "./key-in-row.ts";
import { queues } from "./queue/index.ts";
import { retention } from "./retention.ts";
import { sendOnceBlind, sendOnceThenLook } from "./send-once.ts";

export const seconds = {
  shortRetention: 60,
  longRetention: 300,
  retryDelay: 120,
  horizon: 240,
  longestTransit: 200,
  claim: 30,
};

export const shortRetention: Protocol = retention(
  seconds.shortRetention,
  seconds.retryDelay,
);
export const longRetention: Protocol = retention(
  seconds.longRetention,
  seconds.retryDelay,
);
export const enoughRetention: Protocol = withDeadline(
  retention(
    seconds.horizon + seconds.longestTransit + 1,
    seconds.retryDelay,
  ),
  seconds.horizon,
);
export const doneOnAccepted: Protocol = doneOn("accepted", "completed");
export const doneOnCompleted: Protocol = doneOn("completed");
export const noticesFailedJobs: Protocol = {
  ...doneOnCompleted,
  name: "notices-failed-jobs",
  receiver: { ...doneOnCompleted.receiver, reserve: failJobAfterError },
};
export const expiringClaim: Protocol = claimFor(
  seconds.claim,
  seconds.retryDelay,
);
export const checkedClaim: Protocol = checkedClaimFor(
  seconds.claim,
  seconds.retryDelay,
);
export {
  claimForever,
  epochCheckedOnce,
  queues,
  retention,
  sendOnceBlind,
  sendOnceThenLook,
};

export const experiments: readonly Protocol[] = [
  commitRetried,
  commitRetriedSafely,
  epochCheckedOnce,
  keyInRow,
  shortRetention,
  longRetention,
  enoughRetention,
  doneOnAccepted,
  doneOnCompleted,
  noticesFailedJobs,
  claimForever,
  expiringClaim,
  checkedClaim,
  sendOnceBlind,
  sendOnceThenLook,
  ...Object.values(queues).flatMap(({ broken, repaired }) => [
    broken,
    repaired,
  ]),
];
