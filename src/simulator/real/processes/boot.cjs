// Where every child process starts. Its program arrives as the first message, so that no bundle
// is left on disk, and no compiler has to start.
const { compileFunction } = require("node:vm");

// Ctrl-C reaches the whole process group. The parent ends its children itself, in order.
process.on("SIGINT", () => {});

process.once("message", ({ name, code }) => {
  compileFunction(code, ["require"], { filename: name })(require);
});
