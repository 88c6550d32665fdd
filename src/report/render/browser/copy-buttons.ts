import { create } from "../../../common/create-element.ts";

const noteMs = 2000;

export function addCopyButtons(): void {
  for (const code of document.querySelectorAll("main pre > code")) {
    const box = create("div", { class: "copyable" });
    const button = create("button", { type: "button", "aria-live": "polite" }, "Copy");
    button.addEventListener("click", async () => {
      button.textContent = await copy(code);
      setTimeout(() => button.replaceChildren("Copy"), noteMs);
    });
    const listing = code.parentElement as HTMLElement;
    listing.before(box);
    box.append(listing, button);
  }
}

async function copy(code: Element): Promise<string> {
  try {
    await navigator.clipboard.writeText(code.textContent ?? "");
    return "Copied";
  } catch {
    // A page that is served over plain HTTP has no clipboard.
    getSelection()?.selectAllChildren(code);
    return "Selected: copy it by hand";
  }
}
