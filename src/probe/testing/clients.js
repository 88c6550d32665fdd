// Real libraries with their default settings. Run as a program, it takes the client's name.
import { fileURLToPath } from "node:url";

async function stripe({ url }, idempotencyKey) {
  const { default: Stripe } = await import("stripe");
  const { hostname: host, port } = new URL(url);
  const sdk = new Stripe("sk_test_none", { host, port, protocol: "http", telemetry: false });
  await sdk.charges.create({ amount: 5, currency: "usd" }, { idempotencyKey });
}

export const clients = {
  stripe: (given) => stripe(given),
  "stripe, keyed": (given) => stripe(given, given.intent),
  async axios({ url }) {
    const client = (await import("axios")).default.create({ proxy: false });
    (await import("axios-retry")).default(client);
    await client.post(url, { amount: 5 });
  },
  async ky({ url }) {
    await (await import("ky")).default.post(url, { json: { amount: 5 } });
  },
};

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { LOST_REPLY_URL: url, LOST_REPLY_INTENT: intent } = process.env;
  await clients[process.argv[2]]({ url, intent });
}
