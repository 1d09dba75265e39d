import { Buffer } from "node:buffer";
import { toNamespacedPath } from "node:path";
import { statIfPresent } from "../files.ts";
import { Refusal } from "../refusal.ts";
import { judgeDescriptor, privateDescriptor, sidAt } from "./acl.ts";
import type { Privacy } from "./privacy.ts";

const OWNER_INFORMATION = 0x1;
const DACL_INFORMATION = 0x4;
const TOKEN_QUERY = 0x8;
const TOKEN_USER = 1;
const CURRENT_PROCESS = -1n;
const INVALID_HANDLE = -1n;
const GENERIC_WRITE = 0x4000_0000;
const SHARE_ALL = 0x7;
const CREATE_NEW = 1;
const ATTRIBUTE_NORMAL = 0x80;
/** An access list holds at most 64 KiB. */
const MAX_DESCRIPTOR_BYTES = 66_000;
const MAX_TOKEN_USER_BYTES = 256;

/** A path as the `W` functions take it: UTF-16, ended by a NUL. */
function wide(path: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(Buffer.from(`${toNamespacedPath(path)}\0`, "utf16le"));
}

function addressOf(bytes: Uint8Array<ArrayBuffer>): bigint {
  return Deno.UnsafePointer.value(Deno.UnsafePointer.of(bytes));
}

/** SECURITY_ATTRIBUTES, with the descriptor in the same buffer so that it lives as long as the pointer to it. */
function attributesWith(descriptor: Uint8Array): Uint8Array<ArrayBuffer> {
  const SIZE = 24;
  const bytes = new Uint8Array(new ArrayBuffer(SIZE + descriptor.length));
  bytes.set(descriptor, SIZE);
  new BigUint64Array(bytes.buffer, 0, 2).set([BigInt(SIZE), addressOf(bytes) + BigInt(SIZE)]);
  return bytes;
}

/** The runtime may overwrite the last error before it can be read, so the cause is found by looking. */
function creationFailure(path: string): Error {
  if (statIfPresent(path)) return new Deno.errors.AlreadyExists(`${path} exists`);
  return new Refusal("FILE_UNAVAILABLE", `Windows refused to create ${path}`);
}

export interface WindowsPrivacy extends Privacy {
  /** For a named pipe, which the runtime creates with the default list. */
  restrict(pipe: string): void;
}

export function windowsPrivacy(): WindowsPrivacy {
  const { symbols: security } = Deno.dlopen("advapi32.dll", {
    OpenProcessToken: { parameters: ["isize", "u32", "buffer"], result: "i32" },
    GetTokenInformation: { parameters: ["isize", "i32", "buffer", "u32", "buffer"], result: "i32" },
    GetFileSecurityW: { parameters: ["buffer", "u32", "buffer", "u32", "buffer"], result: "i32" },
    SetFileSecurityW: { parameters: ["buffer", "u32", "buffer"], result: "i32" },
  });
  const { symbols: kernel } = Deno.dlopen("kernel32.dll", {
    CreateDirectoryW: { parameters: ["buffer", "buffer"], result: "i32" },
    CreateFileW: { parameters: ["buffer", "u32", "u32", "buffer", "u32", "u32", "isize"], result: "isize" },
    CloseHandle: { parameters: ["isize"], result: "i32" },
  });
  const needed = new Uint32Array(1);

  function currentUser(): string {
    const token = new BigInt64Array(1);
    const information = new Uint8Array(new ArrayBuffer(MAX_TOKEN_USER_BYTES));
    const known = security.OpenProcessToken(CURRENT_PROCESS, TOKEN_QUERY, token) &&
      security.GetTokenInformation(token[0] as bigint, TOKEN_USER, information, information.length, needed);
    kernel.CloseHandle(token[0] as bigint);
    if (!known) throw new Refusal("FILE_UNAVAILABLE", "Windows did not say which user runs this program");
    // The answer begins with a pointer to the SID, which lies later in the same buffer.
    const sidAddress = new DataView(information.buffer).getBigUint64(0, true);
    return sidAt(information, Number(sidAddress - addressOf(information)));
  }
  const user = currentUser();

  return {
    exposure(path) {
      const descriptor = new Uint8Array(MAX_DESCRIPTOR_BYTES);
      // By its real path, so that a link is judged by what it leads to.
      const read = security.GetFileSecurityW(
        wide(Deno.realPathSync(path)),
        OWNER_INFORMATION | DACL_INFORMATION,
        descriptor,
        descriptor.length,
        needed,
      );
      return read ? judgeDescriptor(descriptor, user) : "has an access list that cannot be read";
    },
    createDirectory(path) {
      if (!kernel.CreateDirectoryW(wide(path), attributesWith(privateDescriptor(user, true)))) {
        throw creationFailure(path);
      }
    },
    createFile(path) {
      const attributes = attributesWith(privateDescriptor(user, false));
      const file = kernel.CreateFileW(
        wide(path),
        GENERIC_WRITE,
        SHARE_ALL,
        attributes,
        CREATE_NEW,
        ATTRIBUTE_NORMAL,
        0n,
      );
      if (file === INVALID_HANDLE) throw creationFailure(path);
      kernel.CloseHandle(file);
    },
    restrict(pipe) {
      if (security.SetFileSecurityW(wide(pipe), DACL_INFORMATION, privateDescriptor(user, false))) return;
      throw new Refusal("SOCKET_PATH_DENY", `${pipe} could not be made owner-only`);
    },
  };
}
