const entities: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  // An HTML parser would turn a carriage return into a newline, and drop a NUL.
  "\r": "&#13;",
  "\0": "\ufffd",
};

/** Escapes text for use between tags or in a quoted attribute. */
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

/** The start tag of a box that scrolls sideways, also for a reader with only a keyboard. */
export function scrollingRegion(name: string): string {
  return `<div class="scroll" role="group" tabindex="0" aria-label="${escapeHtml(name)}">`;
}
