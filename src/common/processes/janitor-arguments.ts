import { join } from "node:path";
import { sourceDir } from "../sources.js";

/** How Node starts the janitor. The probe's single file has no sources, and replaces this module. */
export const janitorArguments = [join(sourceDir, "common/processes/janitor-process.js")];
