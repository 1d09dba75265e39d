import { defineCommand } from "../src/cli/command.ts";
import { verifyRelease } from "./release/verification.ts";
import { runTask } from "./task.ts";

await runTask(
  "release:verify",
  defineCommand({
    operands: ["DIR"],
    options: {},
    example: "dist",
    run(_, [out]) {
      for (const { target, test_build } of verifyRelease(out as string)) {
        console.log(`intact ${target}${test_build ? " (a test build: do not ship it)" : ""}`);
      }
    },
  }),
);
