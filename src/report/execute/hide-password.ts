import { unescape as decode } from "node:querystring";

/** For error messages only. In a result, a password such as "postgres" may be an ordinary word. */
export function hidePassword(text: string, url: string | undefined): string {
  if (url === undefined) return text;
  // The first pattern allows an unescaped "/" in the password. The second allows an "@" after the
  // host.
  const forms = [/^[^:]+:\/\/[^:/]*:(.+)@/, /^[^:]+:\/\/[^:/]*:([^/?]+)@/, /[?&]password=([^&]+)/];
  return forms
    .map((form) => form.exec(url)?.[1])
    .flatMap((password) => (password ? [password, decode(password)] : []))
    .reduce((rest, password) => rest.replaceAll(password, "***"), text);
}
