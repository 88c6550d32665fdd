// The two drawings that come from no run: the design as a whole, and the decision.
const WIDTH = 440;

/** Agent, outbox, relay, warehouse and receipts. */
export function designPicture(): string {
  return svg(272, [
    frame(1, 1, 172, 270, 'fill="var(--panel)" stroke="var(--rule)"'),
    frame(267, 1, 172, 270, 'fill="var(--panel)" stroke="var(--rule)"'),
    text(87, 21, "Your side", MUTED),
    text(353, 21, "The warehouse", MUTED),
    box(13, 32, 148, ["Agent", "wants one part"]),
    arrow(28, 78, 28, 122),
    text(37, 104, "1. saves the request", LEFT),
    box(13, 122, 148, ["Outbox", "key 42: pending"], "purple"),
    arrow(28, 168, 28, 212),
    text(37, 194, "2. finds pending rows", LEFT),
    box(13, 212, 148, ["Relay", "retries with one key"]),
    arrow(161, 226, 279, 226),
    text(220, 218, "3. sends key 42"),
    arrow(279, 244, 161, 244, DASHED),
    text(220, 261, "5. replies"),
    box(279, 212, 148, ["Receiver", "is this key new?"]),
    arrow(294, 212, 294, 152),
    text(303, 178, "4. if so, writes both", LEFT),
    text(303, 194, "in one transaction", LEFT),
    frame(273, 32, 160, 120, `fill="none" stroke="var(--muted)" ${DASHED}`),
    box(279, 40, 148, ["Reservations", "R-1: one part"]),
    box(279, 98, 148, ["Receipts", "key 42 got R-1"], "purple"),
  ]);
}

/** What to do after a timeout. Each answer links to the heading, given by its id, with the reason. */
export function decisionChart(reasons: Record<"retry" | "look" | "stop", string>): string {
  const answer = (id: string, y: number, lines: Lines, tone: string): string =>
    `<a href="#${id}" text-decoration="underline">${box(269, y, 170, lines, tone)}</a>`;
  return svg(216, [
    box(1, 1, 220, ["Does it take an idempotency key,", "and is your deadline still ahead?"]),
    arrow(221, 24, 269, 24),
    text(243, 17, "yes"),
    answer(reasons.retry, 1, ["Retry", "with the same key"], "green"),
    arrow(111, 47, 111, 85),
    text(120, 70, "no", LEFT),
    box(1, 85, 220, ["Can you look the request up?", "by its key or your reference"]),
    arrow(221, 108, 269, 108),
    text(243, 101, "yes"),
    answer(reasons.look, 85, ["Look it up", "if absent, do not resend"], "orange"),
    '<path d="M111 131V192" stroke="currentColor"/>',
    arrow(111, 192, 269, 192),
    text(120, 154, "no", LEFT),
    answer(reasons.stop, 169, ["Stop", "and ask a person"], "orange"),
  ]);
}

type Lines = readonly [title: string, detail: string];

const CENTRED = 'text-anchor="middle"';
const LEFT = 'text-anchor="start"';
const MUTED = `${CENTRED} fill="var(--muted)" font-weight="600"`;
const DASHED = 'stroke-dasharray="4 3"';

function svg(height: number, parts: string[]): string {
  const size = `viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH * 1.25}" height="${height * 1.25}"`;
  return `<svg ${size} font-size="13.5" fill="currentColor">${parts.join("")}</svg>`;
}

function frame(x: number, y: number, width: number, height: number, style: string): string {
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="7" ${style}/>`;
}

function text(x: number, y: number, words: string, style = CENTRED): string {
  return `<text x="${x}" y="${y}" ${style}>${words}</text>`;
}

function box(x: number, y: number, width: number, [title, detail]: Lines, tone?: string): string {
  const tint = `fill="var(--${tone})" fill-opacity="0.2" stroke="var(--${tone})"`;
  return [
    frame(x, y, width, 46, 'fill="var(--paper)" stroke="var(--muted)"'),
    tone ? frame(x, y, width, 46, tint) : "",
    text(x + width / 2, y + 19, title, `${CENTRED} font-weight="600"`),
    text(x + width / 2, y + 37, detail),
  ].join("");
}

function arrow(fromX: number, fromY: number, x: number, y: number, style = ""): string {
  const degrees = Math.round((Math.atan2(y - fromY, x - fromX) * 180) / Math.PI);
  return (
    `<path d="M${fromX} ${fromY}L${x} ${y}" stroke="currentColor" ${style}/>` +
    `<path d="M0 0l-8 -4v8z" transform="translate(${x} ${y}) rotate(${degrees})"/>`
  );
}
