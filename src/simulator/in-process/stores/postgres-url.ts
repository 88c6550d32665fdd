// A connection URL as psql reads it, rewritten into URLs that mean the same to the pg package.
import { accessSync } from "node:fs";
import { resolve } from "node:path";
import { unescape as decode } from "node:querystring";
import { checkChoice } from "../../../common/check-input.ts";
import { UsageError } from "../../../common/errors.ts";

const URL_PARTS =
  /^postgres(?:ql)?:\/\/(?:(?<user>[^:/?#]*)(?::(?<password>[^/?#]*))?@)?(?:\[(?<ipv6>[^\]]+)\]|(?<host>[^:/?#@]*))(?::(?<port>\d*))?(?:\/(?<dbname>[^?]*))?(?:\?(?<query>.*))?$/;
const FILE_SETTING = /(?<=[?&]ssl(?:rootcert|cert|key)=)[^&]+/g;
const TEXT_SETTING = /^(user|password|dbname|host|options|\w*application_name|ssl\w+)=/;

/**
 * For each mode, pg's modes to try in turn. Unlike psql, `require` checks the certificate: without
 * that, whoever answers for the server is given the password.
 */
const SSL_ATTEMPTS = {
  disable: ["disable"],
  allow: ["disable", "require"],
  prefer: ["require", "disable"],
  require: ["verify-full"],
  "verify-ca": ["verify-ca"],
  "verify-full": ["verify-full"],
  "no-verify": ["require"],
};

/** The same URL for a process with another working folder. */
export function withAbsoluteFiles(url: string): string {
  return url.replace(FILE_SETTING, (written) => {
    if (written === "system") return written;
    const path = resolve(decode(written));
    try {
      accessSync(path);
    } catch {
      throw new UsageError(`--postgres-url names the file ${decode(written)}, which is missing.`);
    }
    return encodeURIComponent(path);
  });
}

/** The URLs to try in turn, with and without TLS as `sslmode` allows. */
export function attemptsFor(url: string): string[] {
  const { dbname = "", sslmode, ...settings } = settingsIn(withAbsoluteFiles(url));
  if (settings.service || settings.host?.includes(",")) {
    throw new UsageError("--postgres-url must name one host, not a list or a service file.");
  }
  const mode = sslmode ?? (process.env.PGSSLMODE || defaultSslMode(settings));
  checkChoice("sslmode", mode, Object.keys(SSL_ATTEMPTS) as (keyof typeof SSL_ATTEMPTS)[]);
  if (settings.sslrootcert === "system") delete settings.sslrootcert;
  let attempts = SSL_ATTEMPTS[mode];
  // pg's own switch for psql's meaning.
  if (mode === "require" && settings.uselibpqcompat === "true") attempts = ["require"];
  // A public certificate authority signs anyone's certificate, so the server's name must be
  // checked.
  if (mode === "verify-ca" && !settings.sslrootcert) attempts = ["verify-full"];
  if (settings.host?.startsWith("/")) attempts = ["disable"];
  return attempts.map((sslmode) => {
    const query = new URLSearchParams({ ...settings, sslmode, uselibpqcompat: "true" });
    return `postgres:///${encodeURI(dbname)}?${query}`;
  });
}

function defaultSslMode({ ssl, sslrootcert, sslcert }: Record<string, string>): string {
  if (ssl === "no-verify") return ssl;
  return sslrootcert || sslcert || ssl === "true" || ssl === "1" ? "verify-full" : "prefer";
}

function settingsIn(url: string): Record<string, string> {
  const { query = "", ipv6, ...parts } = URL_PARTS.exec(url)?.groups ?? refuse();
  const pairs = query.split("&").filter(Boolean);
  // An unescaped / or ? in a password would turn pieces of it into a host, port or database.
  const mayBePassword = /^[^/]*\/\/[^@/]*:/.test(url) && parts.dbname?.includes("@");
  if (mayBePassword || pairs.some((pair) => pair.includes("@") && !TEXT_SETTING.test(pair))) {
    refuse();
  }
  const given = [
    ...Object.entries({ ...parts, host: ipv6 ?? parts.host }),
    // Not URLSearchParams, for which + is a space.
    ...pairs.map((pair) => /^([^=]+)=(.*)$/.exec(pair)?.slice(1) ?? refuse()),
  ];
  const settings = Object.fromEntries(
    given.flatMap(([name, value]) => (value ? [[name, decode(value)]] : [])),
  );
  return { ...(settings.hostaddr && { host: settings.hostaddr }), ...settings };
}

/** The URL holds a password, so no message quotes it. */
function refuse(): never {
  throw new UsageError(
    "--postgres-url must look like postgres://user:password@host:5432/database, " +
      "with special characters in the password percent-encoded.",
  );
}
