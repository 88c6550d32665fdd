import { join, resolve } from "node:path";
import { checkOptionNames, checkWholeNumber } from "../../../common/check-input.ts";
import { LOOPBACK } from "../../../common/loopback.ts";
import { withStore } from "../../driver/store.ts";
import { makeCaseDir } from "../../in-process/case-dir.ts";
import { sqliteDatabase } from "../../in-process/stores/sqlite.ts";
import { tablesOf } from "../../language/observer.ts";
import { resolveProtocol } from "../../protocols/catalog.ts";
import { DEFAULT_RECEIPT_SECONDS } from "./contract.ts";
import { withExpiries } from "./expiry.ts";
import { startService } from "./server.ts";
import { Warehouse } from "./warehouse.ts";
import { prepareWarehouseFile } from "./warehouse-file.ts";

const SWEEP_EVERY_MS = 60_000;
const MAX_RECEIPT_SECONDS = 10 * 365 * 24 * 60 * 60;

export interface ServiceOptions {
  /** By default, any free one. */
  readonly port?: number;
  /** A SQLite file to create, or to go on with. By default a new one, which a build keeps in `runs/`. */
  readonly db?: string;
  /** If false, it applies every request, even a repeat. */
  readonly dedup?: boolean;
  readonly receiptSeconds?: number;
  /** Hears of failures of the database. The service answers 500 and goes on. */
  readonly onError?: (error: unknown) => void;
}

export interface Service {
  readonly url: string;
  readonly port: number;
  readonly file: string;
  readonly receiptSeconds: number | null;
}

/** Runs the warehouse over HTTP, in this process, until `use` settles. */
export async function withService<T>(
  options: ServiceOptions,
  use: (service: Service) => Promise<T>,
): Promise<T> {
  checkOptionNames(options, ["port", "db", "dedup", "receiptSeconds", "onError"]);
  const { port = 0, db, dedup = true, receiptSeconds = DEFAULT_RECEIPT_SECONDS } = options;
  const { onError = () => {} } = options;
  checkWholeNumber("The port", port, 0, 65_535);
  checkWholeNumber("A receipt's lifetime in seconds", receiptSeconds, 1, MAX_RECEIPT_SECONDS);
  // The tables are the same with and without deduplication, so that one file can serve both.
  const tables = tablesOf(withExpiries(resolveProtocol("outbox-dedup")), "warehouse");
  const protocol = resolveProtocol(dedup ? "outbox-dedup" : "outbox-no-dedup");

  const serveFrom = async (file: string): Promise<T> => {
    await prepareWarehouseFile(file, tables);
    return withStore(sqliteDatabase({ file, waitsForDisk: true }, tables), async (store) => {
      const warehouse = new Warehouse(protocol, store, receiptSeconds);
      await warehouse.sweep();
      const listener = await startService(warehouse, port, onError);
      const sweeper = setInterval(() => warehouse.sweep().catch(onError), SWEEP_EVERY_MS);
      try {
        const url = `http://${LOOPBACK}:${listener.port}`;
        return await use({
          url,
          port: listener.port,
          file,
          receiptSeconds: warehouse.receiptSeconds,
        });
      } finally {
        clearInterval(sweeper);
        await listener.close();
      }
    });
  };
  if (db !== undefined) return serveFrom(resolve(db));
  const folder = makeCaseDir("service");
  return serveFrom(join(folder.path, "warehouse.sqlite")).finally(folder.release);
}
