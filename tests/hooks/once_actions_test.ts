// Which lines a once rule speaks of, and which calls it takes for the same.
import assert from "node:assert/strict";
import { bashTest as test } from "../support/check_outcomes.ts";
import { guardedProject, ONCE, refIn } from "../support/guarded_project.ts";
import { allow, assertAnswers, pretend } from "../support/once_tables.ts";

const rule = (command, more = {}) => ({ it: { command, ...more } });

test("options may stand between a rule's words, and a mention is free", () =>
  assertAnswers(rule("git push"), {}, "git push -u origin main", {
    denied: [
      ...["git -C . push origin main", "git -c a=b --no-pager push origin main -f", "/usr/bin/git push origin main"],
      ...["git -C push push origin main", "g=gi; ${g}t push origin main", "$'\\x67it' push origin main"],
      ...['git push origin "$BRANCH"', "cd src && git push origin main 2>&1 | tail", "$(which git) push origin main"],
    ],
    reserved: ["git push origin other", "git push -u origin other", "git push upstream main"],
    free: [
      ...["git log --grep push", "git --no-pager log --grep push", "git stash push", "git -C push status"],
      ...[
        "echo git push",
        "git commit -m 'git push'",
        "git push --dry-run",
        "git push -n origin main",
        "git push --help",
      ],
    ],
  }));

test("named options count in any order and form, and only their values tell two calls apart", () =>
  assertAnswers(rule("gh issue create"), {}, "ENV=prod GH_TOKEN=a gh issue create --title A --body B --otp 1", {
    denied: [
      ...[
        "gh issue create --body B --title A",
        "gh issue create --title=A --body=B --otp=2",
        "gh issue create --title A",
      ],
      ...["gh -R team/shop issue create --title A --body B", "gh issue -R x create -t A -b B --label bug"],
      ...["GH_TOKEN=b CI=1 gh issue create --title A --body B --otp 2", "export ENV=prod; gh issue create --title A"],
    ],
    reserved: [
      ...[
        "gh issue create --title C --body B",
        "gh issue create --body=C --title A",
        "gh issue create --title A extra",
      ],
      ...["ENV=staging gh issue create --title A --body B", "export ENV=staging; gh issue create --title A --body B"],
    ],
    free: ["gh issue list --search create", "gh pr create --title A"],
  }));

const SCRIPTS = {
  "package.json": {
    scripts: {
      ship: "./deploy.sh prod",
      release: "echo go && npm run -s ship",
      to: "./deploy.sh",
      env: "./deploy.sh $TARGET",
      lint: "shellcheck deploy.sh",
      again: "npm run again",
      all: "run-s lint ship",
    },
  },
  Makefile: "ENV ?= staging\nall: a b\na: prod\nb: prod\nprod:\n\t@./deploy.sh prod\nto:\n\t./deploy.sh $(ENV)\n",
};

test("a script is guarded behind package scripts, recipes and wrappers", () =>
  assertAnswers(ONCE, SCRIPTS, "./deploy.sh prod", {
    denied: [
      ...[
        "npm run -s ship",
        "yarn ship",
        "pnpm run release",
        "bun run to prod",
        "npm run to -- prod",
        "node --run ship",
      ],
      ...["cd src && npm run ship", "cd / && npm --prefix ROOT run ship", "TARGET=prod npm run env", "npm run env"],
      ...["npm run ship --dry-run", 'cd "$(git rev-parse --show-toplevel)" && npm run ship'],
      ...["npm run all", "npm --registry https://example.com run ship", "su ops -c './deploy.sh prod'"],
      ...["make prod", "make", "make -j4 -C . to ENV=prod", "ENV=prod make to", "bash deploy.sh prod -c"],
      ...[
        "flock -w 5 /tmp/l ./deploy.sh prod",
        "flock /tmp/l -c './deploy.sh prod'",
        "ionice -c 3 nice ./deploy.sh prod",
      ],
      ...[
        "dotenv -e .env -- ./deploy.sh prod",
        "op run -- env A=1 bash deploy.sh prod",
        "vault exec x -- npm run ship",
      ],
      ...["./deploy.sh --force prod", "./deploy.sh ./prod", "./deploy.sh -- prod", "./deploy.sh prod --dry-run=false"],
      ...["env -S 'A=1 ./deploy.sh' prod", "env --split-string='./deploy.sh prod'"],
    ],
    reserved: ["make to", "npm run to -- staging", "TARGET=staging npm run env", "./deploy.sh prod eu", "./deploy.sh"],
    free: [
      ...["git add deploy.sh", "git checkout -- ./deploy.sh", "chmod +x ./deploy.sh", "shellcheck -- ./deploy.sh prod"],
      ...["npm run lint", "npm run again", "make -n prod", "npm run ship -- --help", "flock /tmp/l cat deploy.sh"],
      ...["other -- deploy.sh prod", "slim ./deploy.sh prod", "echo $HOME; if ("],
      ...["git rebase -x 'cat deploy.sh' main", "git log -S ./deploy.sh", "git clean -x ./deploy.sh"],
    ],
    OPERATION_UNGUARDABLE: [
      ...["watch -n 5 ./deploy.sh eu", "./deploy.sh eu -v && npm run to eu", "npm run ship\nif ("],
      ...["git rebase -x 'npm run to eu' main", "git -C . rebase -x true --exec='./deploy.sh eu' main"],
      ...["git bisect run ./deploy.sh eu", "git submodule foreach --recursive 'npm run to eu'"],
    ],
  }));

test("a script or a line that a shell reads from its input is guarded", () =>
  assertAnswers(ONCE, SCRIPTS, "./deploy.sh prod", {
    denied: [
      ...["cat deploy.sh | bash -s prod", "cat ./deploy.sh | sudo sh -e -s -- prod", "bash -xs prod < deploy.sh"],
      ...["tr -d '\\r' < deploy.sh | bash -s prod", "sed 's/a/b/' deploy.sh | bash /dev/stdin prod"],
      ...['bash -c "$(cat deploy.sh)" name prod', "bash <(cat deploy.sh) prod", "source <(cat deploy.sh) prod"],
      ...[
        "echo ./deploy.sh prod | bash",
        "echo -e 'cd src\\n../deploy.sh prod' | sh",
        "echo npm run ship | tee x | sh",
      ],
      ...["printf './deploy.sh prod\\n' | bash -", "printf '%s\\n' true './deploy.sh prod' | bash"],
      ...["cat <<'EOF' | bash\n./deploy.sh prod\nEOF", "bash <<EOF\necho $HOME\n./deploy.sh prod\nEOF"],
      ...['to=prod; bash <<< "./deploy.sh $to"', 'echo "./deploy.sh prod --at=$(date)" | bash'],
    ],
    reserved: ["cat deploy.sh | bash", "sh < deploy.sh", 'eval "$(cat deploy.sh)"', "echo ./deploy.sh eu | bash"],
    free: [
      ...["cat deploy.sh | bash -n", "bash -n < deploy.sh", "cat deploy.sh | bash lint.sh", "cat deploy.sh | wc -l"],
      ...["cat deploy.sh | bash -c 'wc -l'", "echo cat deploy.sh | bash", "echo ./deploy.sh prod; ls | bash"],
      ...[
        "cat <<EOF > notes\n./deploy.sh $HOME\nEOF",
        "bash lint.sh <(cat deploy.sh)",
        "cat deploy.sh | bash -s -- -h",
      ],
    ],
  }));

const CONDITIONAL = {
  Makefile: [
    "MODE ?= slow",
    "asking:\nifndef TO\n\t$(error Give TO)\nendif\n\t./deploy.sh $(TO)",
    "either:\nifeq ($(TO),prod)\n\t./deploy.sh prod\nelse ifeq '$(TO)' 'eu'\n\t./deploy.sh eu\nelse\n\techo no\nendif",
    "ifdef CI\ntwice:\n\t./deploy.sh us --yes\nelse\ntwice:\n\t./deploy.sh us\nendif",
    "slow:\nifneq ($(MODE), slow)\nifdef CI\n\t./deploy.sh prod\nendif\nendif",
    "own: QUIET = 1\nown:\n\t./deploy.sh prod",
    "near: TO = eu\nfar: TO = prod\nnear far: asking",
    "src: slow\n\t./deploy.sh prod",
    "both:: asking\nboth::\n\techo done\n",
  ].join("\n"),
  justfile: [
    "[confirm]\nasking:\n  ./deploy.sh prod",
    "whole to:\n  #!/usr/bin/env bash\n  if true; then\n    ./deploy.sh {{to}}\n  fi",
    "given: (whole 'prod')",
    "after: && asking",
    "other:\n  #!/usr/bin/env python3\n  ./deploy.sh\n",
  ].join("\n"),
};

test("a recipe that may run the command is guarded, unless its condition is known to be false", async () => {
  await assertAnswers(ONCE, CONDITIONAL, "./deploy.sh prod", {
    denied: [
      ...["make asking TO=prod", "make either TO=prod", "make either", "make slow MODE=fast", "make own"],
      ...["make both TO=prod", "make far", "make src", "just asking", "just whole prod", "just given", "just after"],
    ],
    reserved: [
      "make asking TO=eu",
      "make either TO=eu",
      "TO=eu make either",
      "make twice",
      "make near",
      "just whole eu",
    ],
    free: ["make either TO=other", "make slow", "make slow MODE=fast CI=", "make -n own", "just other"],
  });
  await assertAnswers(ONCE, CONDITIONAL, "make twice", { denied: ["make twice", "./deploy.sh us"] });
});

test("the rules of every folder that a line enters hold, however many come before it", () => {
  const folders = Array.from({ length: 30 }, (_, number) => `part${number}`);
  const files = Object.fromEntries(folders.map((name) => [`${name}/file`, ""]));
  const tour = folders.map((name) => `(cd ${name} && ls)`).join("; ");
  return assertAnswers({}, { ...files, "web/packr.jsonc": { once: rule("git push") } }, `${tour}; cd web && git push`, {
    denied: ["cd web && git push"],
  });
});

test("a project's own wrapper counts", () =>
  assertAnswers({}, { "packr.jsonc": { wrappers: ["slim"], once: ONCE } }, "./deploy.sh", {
    denied: ["slim ./deploy.sh", "slim -v ./deploy.sh"],
  }));

test("a rule's commands are one action, in any package manager's spelling", async () => {
  await assertAnswers(rule(["npm run ship", "./deploy.sh", "vercel --prod"]), SCRIPTS, "npm run ship", {
    denied: ["pnpm ship", "./deploy.sh prod", "./deploy.sh", "npx vercel@latest --yes --prod"],
    free: ["vercel", "npm run lint"],
  });
  await assertAnswers(rule("npx prisma migrate deploy"), SCRIPTS, "prisma migrate deploy", {
    denied: ["pnpm prisma migrate deploy", "yarn run prisma migrate deploy", "pnpm -s exec prisma migrate deploy"],
    free: ["pnpm prisma migrate dev"],
  });
  await assertAnswers(rule("kubectl apply -f prod.yaml"), {}, "kubectl apply -f prod.yaml", {
    denied: ["kubectl --context x apply -f=./prod.yaml", "cd src && kubectl apply --wait -f ../prod.yaml"],
    free: ["kubectl apply -f staging.yaml", "kubectl apply -f prod.yaml --dry-run=client"],
  });
});

const MONOREPO = {
  "package.json": { workspaces: ["packages/*"] },
  "packages/ui/package.json": { name: "@shop/ui", scripts: { release: "npm publish" } },
  "packages/ui/src/a.js": "",
  "packages/api/package.json": { name: "@shop/api", scripts: { release: "npm publish" } },
};

test("a tool that acts on its package counts each package apart", () =>
  assertAnswers(rule("npm publish"), MONOREPO, "cd packages/ui && npm publish", {
    denied: [
      ...["npm publish -w packages/ui", "pnpm --filter ui publish", "cd packages/ui/src && yarn npm publish --otp 1"],
      ...["npm publish ./packages/ui", "npm run release -w @shop/ui", "pnpm -r release", 'cd "$PKG" && npm publish'],
    ],
    reserved: ["cd packages/api && npm publish", "npm publish --workspace=@shop/api", "pnpm -C packages/api release"],
    free: ["npm --silent run publish", "npm view publish", "npm publish --dry-run"],
  }));

test("other commands count folders apart only if their rule says so, and the denial names the folder", async () => {
  await assertAnswers(rule("vercel", { per_folder: true }), MONOREPO, "cd packages/ui && vercel", {
    denied: ["cd packages/api/../ui && vercel"],
    reserved: ["cd packages/api && vercel"],
  });
  await using project = await guardedProject(rule("vercel"), MONOREPO);
  const session = await project.session("claude-code");
  await pretend(session, "cd packages/ui && vercel --yes");
  assert.doesNotMatch(await pretend(session, "cd packages/ui && vercel --yes"), /like call/);
  assert.match(
    await pretend(session, "cd packages/api && vercel --force"),
    /may never have run: only this call has "--force"; that one had an option .*; that one ran in "packages\/ui"/,
  );
});

test("one allowance lets one call run, though two different ones are like what it was given for", async () => {
  await using project = await guardedProject();
  const session = await project.session("codex");
  await pretend(session, "./deploy.sh");
  await allow(project, refIn(await pretend(session, "ENV=a ./deploy.sh")));
  assert.equal(await pretend(session, "ENV=a ./deploy.sh"), undefined);
  await allow(project, refIn(await pretend(session, "ENV=b ./deploy.sh")));
  assert.equal(await pretend(session, "ENV=b ./deploy.sh"), undefined);
  assert(await pretend(session, "ENV=b ./deploy.sh"));
});

test("a tool's call with one more argument, or another credential, is the same call", async () => {
  await using project = await guardedProject({ invoice: { tool: "packrat/send" }, mail: { tool: "my-packr/send" } });
  const session = await project.session("claude-code");
  for (const server of ["packrat", "my-packr"]) {
    const sent = async (input) => {
      const call = session.mcpCall(server, "send", input);
      const { denial } = await session.before(call);
      if (!denial) await session.answered(call);
      return denial?.split(":")[0] ?? "ran";
    };
    const inputs = [{ to: "a", apiKey: "1" }, { to: "a", apiKey: "2", note: "" }, { to: "a", dry_run: true }, {
      to: "b",
    }];
    assert.deepEqual(await Array.fromAsync(inputs, sent), ["ran", "OPERATION_ALREADY_RAN", "ran", "ran"]);
  }
});

test("requires is not met by a line in which anything earlier may change files", async () => {
  const files = { "package.json": { scripts: { ship: "./build.sh && ./deploy.sh" } } };
  await using project = await guardedProject({ deploy: { ...ONCE.deploy, requires: ["test"] } }, files);
  const session = await project.session("claude-code");
  await session.shell("npm test");
  for (
    const line of ["./build.sh && ./deploy.sh", "npm run ship", "> src/test; ./deploy.sh", "make; flock l ./deploy.sh"]
  ) {
    assert.match(await pretend(session, line), /^CHECKS_NOT_PASSED.*may change files/, line);
  }
  assert.equal(
    await pretend(session, "cd src && . ../.env && git status && ../deploy.sh > log && ./tell.sh"),
    undefined,
  );
});

test("where the host does not show a line's folder, a package that was published may be the one meant", async () => {
  await using project = await guardedProject(rule("npm publish"), MONOREPO);
  const session = await project.session("codex");
  await pretend(session, "cd packages/ui && npm publish");
  assert.match(await pretend(session, "npm publish") ?? "It ran", /ran in "packages\/ui"/);
  assert.equal(await pretend(session, "cd packages/api && npm publish"), undefined);
});

test("an origin with a percent sign is a folder like any other", async () => {
  await using project = await guardedProject();
  project.write({ ".git/config": '[remote "origin"]\n\turl = file:///srv/100%/shop\n' });
  assert.equal(await pretend(await project.session("claude-code"), "./deploy.sh"), undefined);
});
