/** The texts in a page's drawings that overlap or touch, are cut off by the edge, or are under 8 px. */
export async function illegibleTexts(page) {
  await page.evaluate(() => document.fonts.ready);
  return page.locator(".drawing > svg").evaluateAll((drawings) => {
    /** The corners, on the screen, of a text's letters: its box without the space between lines. */
    const cornersOf = (text, margin = 0) => {
      const { x, y, width, height } = text.getBBox();
      const leading = Number.parseFloat(getComputedStyle(text).fontSize) * 0.3;
      const [top, bottom] = [y + leading, y + height - leading];
      const matrix = text.getScreenCTM();
      return [
        [x - margin, top],
        [x + width + margin, top],
        [x + width + margin, bottom],
        [x - margin, bottom],
      ].map(([a, b]) => new DOMPoint(a, b).matrixTransform(matrix));
    };
    /** Two rectangles at any angles are apart if they are apart along a side of either. */
    const areApartAlong = (a, b) =>
      [1, 3].some((corner) => {
        const along = ({ x, y }) => x * (a[corner].x - a[0].x) + y * (a[corner].y - a[0].y);
        const [own, other] = [a.map(along), b.map(along)];
        return Math.max(...own) <= Math.min(...other) || Math.max(...other) <= Math.min(...own);
      });
    return drawings.flatMap((svg) => {
      const edge = svg.getBoundingClientRect();
      const isOutside = ({ x, y }) =>
        x < edge.left - 1 || x > edge.right + 1 || y < edge.top - 1 || y > edge.bottom + 1;
      const texts = [...svg.querySelectorAll("text")]
        .filter(
          (text) => text.checkVisibility({ opacityProperty: true }) && text.getBBox().width > 0,
        )
        .map((text) => {
          const { a, b } = text.getScreenCTM();
          const size = Number.parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
          // Two texts with less than a space between them read as one.
          const room = cornersOf(text, 1.5);
          return { name: `"${text.textContent}"`, corners: cornersOf(text), room, size };
        });
      const faults = texts.flatMap(({ name, corners, room, size }, index) => [
        ...(size < 8 ? [`${name} is ${size.toFixed(1)} px`] : []),
        ...(corners.some(isOutside) ? [`${name} is cut off`] : []),
        ...texts
          .slice(index + 1)
          .filter((other) => !areApartAlong(room, other.room) && !areApartAlong(other.room, room))
          .map((other) => `${name} overlaps ${other.name}`),
      ]);
      return faults.map((fault) => `${svg.closest("figure")?.id}: ${fault}`);
    });
  });
}
