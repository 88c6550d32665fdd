// This script only adds conveniences. The page is complete without it.
import { addCopyButtons } from "./copy-buttons.ts";
import { keepPlaceInHistory } from "./history.ts";
import { prepareForPrint } from "./print.ts";
import { followReadingPosition } from "./reading-position.ts";
import { revealLinkTargets } from "./reveal.ts";
import { addSelfLinks } from "./self-links.ts";
import { addSidenotes } from "./sidenotes.ts";

addSidenotes();
addSelfLinks();
addCopyButtons();
followReadingPosition();
revealLinkTargets();
keepPlaceInHistory();
prepareForPrint();
