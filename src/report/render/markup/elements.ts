const setOf = (names: string): ReadonlySet<string> => new Set(names.split(/\s+/));

/** These have no end tag. */
export const voidElements: ReadonlySet<string> = setOf("area br col hr img input wbr");

/** Their parent's end tag closes these too. */
export const impliedEnd: ReadonlySet<string> = setOf(
  "caption colgroup dd dt li optgroup option p rp rt tbody td tfoot th thead tr",
);

/** Inside these, XML's rules apply: any name is allowed, and `<empty/>` closes itself. */
export const foreignRoots: ReadonlySet<string> = setOf("math svg");

export const fetching: ReadonlySet<string> = setOf(
  "audio base embed frame iframe link meta object source track video",
);

/** The HTML that may stand in a chapter. A browser would show nothing for another tag. */
export const htmlElements: ReadonlySet<string> = new Set([
  ...voidElements,
  ...impliedEnd,
  ...foreignRoots,
  ...setOf(`a abbr address article aside b bdi bdo big blockquote button canvas center cite code data
    datalist del details dfn dialog div dl em fieldset figcaption figure font footer form h1 h2 h3 h4
    h5 h6 header hgroup i ins kbd label legend main map mark menu meter nav noscript ol output picture
    pre progress q ruby s samp search section select small span strike strong style sub summary sup
    table template textarea time tt u ul var`),
]);
