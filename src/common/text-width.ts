// Drawings are laid out where no font can be loaded, so the widths of the page's sans-serif font,
// Source Sans 3, are written down here. A test in Chromium compares them with the font itself.

/** The letters whose widths are known: printable ASCII, and the most common of the rest. */
export const measuredLetters: string = `${String.fromCharCode(...Array.from({ length: 95 }, (_, i) => 32 + i))}−–—…‘’“”°µ×·ßæøé€£`;

const regular = widthsOf(`200 289 426 497 497 824 609 249 303 303 418 497 249 311 249 350 497 497
  497 497 497 497 497 497 497 497 249 249 497 497 497 425 847 543 588 571 615 527 494 617 652 263 479
  579 486 727 647 664 566 664 569 534 536 645 515 786 513 476 539 303 350 303 497 500 542 504 553 456
  555 496 292 504 544 246 247 495 255 829 547 542 555 555 347 419 338 544 467 719 446 467 425 303 241
  303 497 497 480 800 948 249 249 426 426 331 562 497 249 576 778 542 496 497 497`);

const semibold = widthsOf(`200 315 482 513 513 841 639 275 324 324 438 513 275 322 275 344 513 513
  513 513 513 513 513 513 513 513 275 275 513 513 513 444 875 558 597 576 625 538 510 628 663 282 494
  597 502 745 657 674 582 674 592 545 546 655 536 800 541 501 540 324 344 324 513 500 549 516 563 462
  564 507 317 520 558 262 263 522 271 843 560 549 564 564 373 431 361 556 495 748 481 495 443 324 255
  324 513 513 480 800 964 275 275 482 482 348 578 513 275 604 780 549 507 513 513`);

function widthsOf(thousandths: string): Map<string, number> {
  const widths = thousandths.split(/\s+/);
  return new Map([...measuredLetters].map((letter, i) => [letter, Number(widths[i]) / 1000]));
}

/** The width of a line of text, in the unit of `size`. */
export function textWidth(text: string, size: number, isBold: boolean = false): number {
  const widths = isBold ? semibold : regular;
  let ems = 0;
  for (const letter of text) {
    // In Latin-1, which the font covers, an accent leaves its letter as wide as it was.
    const plain = letter <= "ÿ" ? letter.normalize("NFD").charAt(0) : letter;
    ems += widths.get(plain) ?? generousWidth(letter) * (isBold ? 1.1 : 1);
  }
  return ems * size;
}

/** The reader's own fonts draw other scripts, so these leave room for a wide one. */
function generousWidth(letter: string): number {
  if (/[\p{Mn}\p{Cf}]/u.test(letter)) return 0;
  if (/\p{Extended_Pictographic}/u.test(letter)) return 1.3;
  if (/[\p{S}\u1100-\u11ff\u2e80-\u{10ffff}]/u.test(letter)) return 1;
  return /\p{Lu}/u.test(letter) ? 0.82 : 0.68;
}
