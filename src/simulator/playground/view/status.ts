import { story } from "../../trace/story.ts";
import type { Play } from "../play.ts";
import type { Standing } from "../standing.ts";
import { create } from "./dom.ts";

/** N, the verdict, and what has just happened. A screen reader reads it after every move. */
export class Status {
  private readonly verdict = create("div", { class: "pg-verdict" });
  private readonly news = create("div", { class: "pg-news" });
  private readonly problem = create("div", { class: "pg-problem", role: "alert" });
  readonly element: HTMLElement = create(
    "div",
    {},
    create("div", { class: "pg-status", role: "status" }, this.verdict, this.news),
    this.problem,
  );

  show(play: Play, { counts, word, tone, meaning }: Standing, news?: string): void {
    const happened =
      news ?? story({ ...play.trace, events: play.lastTurn?.events ?? [] }).join(" ");
    this.verdict.dataset.tone = tone;
    this.verdict.replaceChildren(create("strong", {}, counts), ` ${word}`);
    this.news.replaceChildren(`${happened} `, create("strong", {}, meaning));
    this.problem.replaceChildren();
  }

  complain(problem: string): void {
    this.problem.replaceChildren(problem);
  }
}
