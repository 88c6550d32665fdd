import { unescape as decode } from "node:querystring";

/** For messages only: in a result, a password such as "postgres" may be an innocent word. */
export function hidePassword(text: string, url: string | undefined): string {
  if (url === undefined) return text;
  // The first also fits a password that wrongly holds a "/". The second, a URL with a later "@".
  const forms = [/^[^:]+:\/\/[^:/]*:(.+)@/, /^[^:]+:\/\/[^:/]*:([^/?]+)@/, /[?&]password=([^&]+)/];
  return forms
    .map((form) => form.exec(url)?.[1])
    .flatMap((password) => (password ? [password, decode(password)] : []))
    .reduce((rest, password) => rest.replaceAll(password, "***"), text);
}
