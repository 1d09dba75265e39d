import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { judgeDescriptor, privateDescriptor } from "../../src/platform/privacy/acl.ts";
import { judgeMode } from "../../src/platform/private_files.ts";

Deno.test("on Unix, private means owned by the user with no group or other bit", () => {
  for (const mode of [0o100600, 0o100400, 0o040700]) assert.equal(judgeMode(mode, 7, 7), undefined);
  for (const bit of [0o40, 0o20, 0o10, 0o4, 0o2, 0o1]) assert.match(judgeMode(0o600 | bit, 7, 7), /other users/);
  assert.match(judgeMode(0o600, 8, 7), /belongs to user 8/);
});

const USER = "S-1-5-21-1-2-3-1001";
const SIDS = {
  user: "010500000000000515000000010000000200000003000000e9030000",
  system: "010100000000000512000000",
  administrators: "01020000000000052000000020020000",
  users: "01020000000000052000000021020000",
  everyone: "010100000000000100000000",
};

/** Written out by the layout in MS-DTYP, apart from the code under test. An entry is [type and flags, who, mask]. */
function descriptor(owner, entries) {
  const byte = (value) => value.toString(16).padStart(2, "0");
  const aces = (entries ?? []).map(([head, who, mask = "ff011f00"]) =>
    `${head}${byte(8 + SIDS[who].length / 2)}00${mask}${SIDS[who]}`
  ).join("");
  const list = entries ? `0200${byte(8 + aces.length / 2)}00${byte(entries.length)}000000${aces}` : "";
  const listAt = entries ? byte(20 + SIDS[owner].length / 2) : "00";
  return Uint8Array.from(Buffer.from(`01000490140000000000000000000000${listAt}000000${SIDS[owner]}${list}`, "hex"));
}

Deno.test("on Windows, private means no access for anyone but the user, SYSTEM and Administrators", () => {
  const own = [["0003", "user"], ["0003", "system"], ["0003", "administrators"]];
  const judge = (owner, entries) => judgeDescriptor(descriptor(owner, entries), USER);
  assert.deepEqual(privateDescriptor(USER, true), descriptor("user", own));
  assert.equal(judge("user", own), undefined);
  assert.equal(judge("administrators", [["0100", "everyone"], ["0000", "users", "00000000"], ...own]), undefined);
  assert.equal(judge("user", [...own, ["0010", "users", "01000000"]]), "gives access to Users");
  assert.equal(judge("user", [["000b", "everyone"], ...own]), "gives access to Everyone");
  assert.match(judge("user", [["0500", "user"]]), /cannot be judged/);
  assert.match(judge("user", undefined), /no access list/);
  assert.match(judge("users", own), /belongs to Users/);
});
