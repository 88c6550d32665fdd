import {
  MAX_BODY_BYTES,
  MAX_KEY_CHARACTERS,
} from "../../simulator/multi-process/service/contract.ts";
import {
  type Service,
  type ServiceOptions,
  withService,
} from "../../simulator/multi-process/service/serve.ts";
import { withCaseHost } from "./case-host.ts";

export function serveCommand(flags: ServiceOptions): Promise<void> {
  const onError = (error: unknown): void => console.error(`The warehouse failed: ${error}`);
  return withCaseHost({ hasChildren: true }, () =>
    withService({ ...flags, onError }, (service) => {
      console.log(welcome(service, flags.db === undefined));
      // Only a signal ends it.
      return new Promise(() => {});
    }),
  );
}

function welcome({ url, file, receiptSeconds }: Service, isTemporary: boolean): string {
  const memory =
    receiptSeconds === null ? "It applies every request" : `Receipts live ${receiptSeconds} s`;
  return `The warehouse is at ${url}
Database: ${file}${isTemporary ? " (removed on exit; --db keeps one)" : ""}
${memory}. Limits: ${MAX_KEY_CHARACTERS} characters a key, ${MAX_BODY_BYTES} bytes a body.

Send this twice from another terminal:

curl -i ${url}/reservations \\
  -H 'Authorization: Bearer demo-tenantA' \\
  -H 'Idempotency-Key: "reserve42"' \\
  -H 'Content-Type: application/json' \\
  -d '{"part":"bearing","quantity":1}'

Ctrl-C stops it.`;
}
