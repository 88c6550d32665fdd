import type { Standing } from "../standing.ts";
import { create } from "./dom.ts";

/** N, the verdict, and what has just happened. A screen reader reads it after every move. */
export class Status {
  private readonly verdict = create("span", { class: "pg-verdict" });
  private readonly news = create("span", { class: "pg-news" });
  private readonly problem = create("div", { class: "pg-problem", role: "alert" });
  readonly element: HTMLElement = create(
    "div",
    { class: "pg-report" },
    create("div", { class: "pg-status", role: "status" }, this.verdict, " ", this.news),
    this.problem,
  );

  show({ counts, word, tone, meaning }: Standing, news: string): void {
    this.verdict.style.setProperty("--tone", `var(--${tone})`);
    this.verdict.replaceChildren(create("strong", {}, counts), ` ${word}`);
    this.news.replaceChildren(`${news} `, create("strong", {}, meaning));
    this.problem.replaceChildren();
  }

  complain(problem: string): void {
    this.problem.replaceChildren(problem);
  }
}
