import { keyForEachAttempt, soakRecipe } from "./soak.ts";

const full = {
  orders: 20_000,
  kills: 120,
  terminations: 60,
  restarts: 4,
};
const tenth = { orders: 2000, kills: 12, terminations: 6, restarts: 1 };

console.error("The recipe. This takes some minutes.");
const recipe = await soakRecipe(full);
console.error("The control, with a new key for each attempt.");
const control = await soakRecipe(tenth, [keyForEachAttempt]);

const figures = ({ died, ...rest }) => ({ ...rest, died: died.length });
console.table({ recipe: figures(recipe), control: figures(control) });
const problems = [
  ...[...recipe.died, ...control.died].map(
    (last) => `A process died by itself. ${last}`,
  ),
  (recipe.right !== full.orders || recipe.duplicated > 0) &&
    "Not every order has exactly one reservation, and knows it.",
  Object.keys(full).some((name) => recipe[name] < full[name]) &&
    "The orders ran out before all the faults had been made.",
  control.duplicated === 0 &&
    "The control duplicated nothing, so these faults show nothing.",
].filter(Boolean);
console.log(problems.join("\n") || "Soak passed.");
process.exitCode = problems.length > 0 ? 1 : 0;
