// The obvious way to refuse the keys of a closed epoch. It has a race.
import {
  applyOnce,
  epochReceiver,
  type Handler,
  isInOpenEpoch,
  outboxSender,
  type Protocol,
  type Request,
  transaction,
} from "lost-reply/simulator";

// #region checkEpochOnce
function* checkEpochOnce(request: Request): Handler {
  return yield* transaction("receipt and effect", function* () {
    if (!(yield* isInOpenEpoch(request))) return { status: "expired" };
    return yield* applyOnce(request);
  });
}
// #endregion

export const epochCheckedOnce: Protocol = {
  name: "epoch-checked-once",
  sender: outboxSender,
  receiver: { ...epochReceiver, reserve: checkEpochOnce },
};
