const entities: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  // A parser would turn the first into a newline and drop the second.
  "\r": "&#13;",
  "\0": "\ufffd",
};

/** Text that stays text, between tags or in a quoted attribute. */
export function escapeHtml(text: string | number): string {
  return String(text).replace(/[&<>"\r\0]/g, (character) => entities[character] ?? "");
}

type Attributes = Record<string, string | number | boolean | undefined>;

/** An element. The attributes are text; the children are HTML already. */
export function tag(
  name: string,
  attributes: Attributes,
  ...children: (string | undefined)[]
): string {
  const written = Object.entries(attributes).map(([key, value]) => {
    if (value === undefined || value === false) return "";
    return value === true ? ` ${key}` : ` ${key}="${escapeHtml(value)}"`;
  });
  return `<${name}${written.join("")}>${children.join("")}</${name}>`;
}

/** `content` in a closed disclosure, if there is a summary (which is text). */
export function folded(summary: string | undefined, className: string, content: string): string {
  if (summary === undefined) return content;
  return tag("details", { class: className }, tag("summary", {}, escapeHtml(summary)), content);
}

/** Words of our own inside an item, such as "Figure 3". `verify` does not take them for a result. */
export function decoration(className: string, html: string): string {
  return tag("span", { class: className, "data-decor": true }, html);
}
