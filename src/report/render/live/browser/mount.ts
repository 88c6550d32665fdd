// Gives each live cell its buttons. The editor and the compiler start when a reader first needs them.
import { create } from "../../../../common/create-element.ts";
import type { LiveCell } from "../program.ts";
import type { Editor } from "./editor.ts";
import "./live.css";

const AS_BUILT = "This cell can run in your browser. The results below are from the build.";
const CHART_NOTE = "This chart is from the build. It does not follow your edit.";

for (const cell of document.querySelectorAll<HTMLElement>(".cell[data-live]")) mount(cell);

function mount(element: HTMLElement): void {
  const cell: LiveCell = JSON.parse(element.dataset.live ?? "");
  const box = element.querySelector(".code") as HTMLElement;
  const original = box.querySelector("pre code")?.textContent ?? "";
  const builtClaims = element.querySelectorAll(".claim").length;
  const status = create("p", { class: "live-status", role: "status" }, AS_BUILT);
  const results = create("div", { class: "live-results" });
  const runButton = button("Run", runOrStop);
  const buttons = [button("Edit", edit), runButton, button("Reset", reset)];
  box.after(create("div", { class: "live-bar" }, ...buttons, status), results);
  let editor: Editor | undefined;
  let running: AbortController | undefined;

  async function edit(): Promise<void> {
    const { openEditor } = await import("./editor.ts");
    editor ??= openEditor(box, original, {
      onRun: runOrStop,
      onChange() {
        element.classList.toggle("edited", editor?.value() !== original);
        if (!running) status.textContent = "You have changed the code. Press Run for new results.";
        noteCharts(element);
      },
    });
    editor.focus();
  }

  async function runOrStop(): Promise<void> {
    if (running) return running.abort();
    running = new AbortController();
    const { signal } = running;
    const code = editor?.value() ?? original;
    runButton.textContent = "Stop";
    status.textContent = "Running…";
    const [{ runInWorker }, { showOutcome }] = await Promise.all([
      import("./run-in-worker.ts"),
      import("./results.ts"),
    ]);
    // Only the author's code is expected to throw. A reader's false claim is shown as one.
    const throws = code === original ? cell.throws : undefined;
    const outcome = await runInWorker(code, { ...cell, throws }, signal);
    running = undefined;
    runButton.textContent = "Run";
    if (signal.reason === reset) return;
    element.classList.add("has-run");
    const summary = showOutcome(outcome, results, builtClaims);
    const isCurrent = code === (editor?.value() ?? original);
    status.textContent = isCurrent ? summary : `${summary} You have changed the code since.`;
    if (isCurrent) editor?.markLine(outcome.error?.line);
  }

  function reset(): void {
    running?.abort(reset);
    editor?.remove();
    editor = undefined;
    element.classList.remove("edited", "has-run");
    results.replaceChildren();
    status.textContent = AS_BUILT;
    noteCharts(element);
  }
}

/** The page cannot draw a chart again, so those of an edited chapter say that they are old. */
function noteCharts(cell: HTMLElement): void {
  const chapter = cell.closest(".chapter") as HTMLElement;
  for (const note of chapter.querySelectorAll(".live-note")) note.remove();
  if (!chapter.querySelector(".edited")) return;
  for (const chart of chapter.querySelectorAll("figure.chart")) {
    chart.prepend(create("p", { class: "live-note" }, CHART_NOTE));
  }
}

function button(text: string, onclick: () => unknown): HTMLElement {
  return Object.assign(create("button", {}, text), { onclick });
}
