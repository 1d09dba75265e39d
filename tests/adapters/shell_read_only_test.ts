import assert from "node:assert/strict";
import { readShellLine } from "../../src/adapters/shell/line.ts";
import { isReadOnlyLine } from "../../src/adapters/shell/read_only.ts";

const lines = (text: string): string[] => text.trim().split(/\n\s*/);

const READING = lines(String.raw`
  cat README.md
  /bin/bash -lc "sed -n '1,200p' src/a.ts"
  sed -n -e 1p -e '/^def [a-z]*/,+3p;$=' a.py
  cd src && ls -la 2>/dev/null | head -5
  rg -n 'rm -rf|x > y' src/*.ts 2>&1 | sort | uniq -c
  git --no-pager -C sub diff --stat HEAD~1; git status --short; git branch -a; git stash list
  find . -name '*.ts' -print0 | xargs -0 grep -l x
  for f in a b; do echo "$f"; wc -l < "$f"; done
  LC_ALL=C timeout 5 grep -r x $(git ls-files)
  command -v npm`);

const WRITING = lines(String.raw`
  cat a > b
  cat a >> b
  cat a &> b
  cat a >& b
  cat <> b
  cat a; > b
  { cat a; } > b
  cat a; [[ -f a ]] > b
  cat a | tee b
  cat $(rm a)
  cat <(rm a)
  cat a && npm test
  ./cat a
  $READER a
  sudo cat a
  PATH=. cat a
  PATH=.; cat a
  GIT_EXTERNAL_DIFF=./x git diff
  git -c core.pager=./x log
  git diff --output=b
  git grep -O./x a
  git branch new
  git stash
  git config user.name x
  git reflog expire --all
  sed -i 1p a
  sed -n 'w b' a
  sed -n '1p;2w b' a
  sed -n 1p a -e 'w b'
  sed -n 1p $FLAG a
  find . -delete
  find . -exec rm {} +
  find . -fprint b
  rg --pre ./x a
  sort -ro b a
  sort {-o,b} a
  uniq a b
  uniq *.txt
  ls | xargs sort
  ls | xargs -I{} sh -c 'cat {}'
  /usr/bin/time -o b cat a
  cat() { rm a; }; cat a
  bash script.sh
  eval "$X"
  cat 'unclosed
  # nothing`);

Deno.test("lines that plainly only read are read-only", () => {
  assert.deepEqual(READING.filter((line) => !isReadOnlyLine(readShellLine(line, { dialect: "bash" }))), []);
});

Deno.test("a line that can write, can start a program or cannot be read is not read-only", () => {
  assert.deepEqual(WRITING.filter((line) => isReadOnlyLine(readShellLine(line, { dialect: "bash" }))), []);
});

Deno.test("only simple PowerShell lines are read-only", () => {
  const reading = ["Get-Content src\\a.ts | Select-Object -First 20", "git status; rg -n 'a|b' src"];
  const others = ["gc a > b", "gc a | Set-Content b", "gc (rm a)", 'gc "$(rm a)"', "gc 'a’; rm ‘b'", "gc a\rrm b"];
  assert.deepEqual(
    [...reading, ...others].filter((line) => isReadOnlyLine(readShellLine(line, { dialect: "powershell" }))),
    reading,
  );
});
