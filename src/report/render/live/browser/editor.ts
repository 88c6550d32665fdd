import { createEditor } from "prism-code-editor";
import { defaultKeymap, editHistory, editorCommands } from "prism-code-editor/commands";
import "prism-code-editor/prism/languages/typescript";
import "prism-code-editor/languages/clike";
import "prism-code-editor/layout.css";

export interface Editor {
  value(): string;
  focus(): void;
  /** Marks the line of an error, until the next change. */
  markLine(line: number | undefined): void;
  remove(): void;
}

export function openEditor(
  parent: HTMLElement,
  value: string,
  { onRun, onChange }: { onRun(): void; onChange(): void },
): Editor {
  // Tab must leave the editor, or a reader with only a keyboard would be trapped in it.
  const keys = Object.entries(defaultKeymap).filter(([key]) => !/tab/i.test(key));
  function run(): boolean {
    onRun();
    return true;
  }
  const editor = createEditor(
    parent,
    { language: "typescript", value, wordWrap: true },
    editorCommands({ ...Object.fromEntries(keys), "Mod+Enter": run }, []),
    editHistory(),
  );
  function markLine(line?: number): void {
    // The library keeps its overlays at index 0.
    for (const [index, each] of [...editor.lines].entries()) {
      each.classList.toggle("failed", index === line);
    }
  }
  editor.textarea.ariaLabel = "The code of this cell";
  editor.on("update", () => {
    markLine();
    onChange();
  });
  const focus = (): void => editor.textarea.focus({ preventScroll: true });
  return { value: () => editor.value, focus, markLine, remove: editor.remove };
}
