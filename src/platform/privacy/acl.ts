// Windows security descriptors in their self-relative form (MS-DTYP 2.4.6), as pure functions of bytes.

const SYSTEM = "S-1-5-18";
const ADMINISTRATORS = "S-1-5-32-544";
/** CREATOR OWNER and OWNER RIGHTS: both stand for an owner, who is judged separately. */
const OWNER_PLACEHOLDERS = ["S-1-3-0", "S-1-3-4"];
const KNOWN_NAMES: Record<string, string> = {
  "S-1-1-0": "Everyone",
  "S-1-5-11": "Authenticated Users",
  "S-1-5-32-545": "Users",
};

const DACL_PRESENT = 0x4;
const DACL_PROTECTED = 0x1000;
const SELF_RELATIVE = 0x8000;
const HEADER_BYTES = 20;
const ALLOW_TYPES = [0, 9];
const DENY_TYPES = [1, 6, 10, 12];
const INHERITED_BY_CHILDREN = 0x3;
const FILE_ALL_ACCESS = 0x1f01ff;

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function sidAt(bytes: Uint8Array, offset: number): string {
  const view = viewOf(bytes);
  const authority = view.getUint16(offset + 2) * 2 ** 32 + view.getUint32(offset + 4);
  const parts = Array.from(
    { length: view.getUint8(offset + 1) },
    (_, index) => view.getUint32(offset + 8 + 4 * index, true),
  );
  return ["S", view.getUint8(offset), authority, ...parts].join("-");
}

function littleEndian(value: number, size: number): number[] {
  return Array.from({ length: size }, (_, index) => Math.floor(value / 256 ** index) % 256);
}

function sidBytes(sid: string): number[] {
  const [revision = 1, authority = 0, ...parts] = sid.split("-").slice(1).map(Number);
  return [
    revision,
    parts.length,
    ...littleEndian(authority, 6).reverse(),
    ...parts.flatMap((part) => littleEndian(part, 4)),
  ];
}

/** Full access for the user, SYSTEM and Administrators, with nothing inherited from above. */
export function privateDescriptor(user: string, isFolder: boolean): Uint8Array<ArrayBuffer> {
  const entries = [user, SYSTEM, ADMINISTRATORS].map(sidBytes).map((sid) => [
    0,
    isFolder ? INHERITED_BY_CHILDREN : 0,
    ...littleEndian(8 + sid.length, 2),
    ...littleEndian(FILE_ALL_ACCESS, 4),
    ...sid,
  ]);
  const list = [
    2,
    0,
    ...littleEndian(8 + entries.flat().length, 2),
    ...littleEndian(entries.length, 4),
    ...entries.flat(),
  ];
  const owner = sidBytes(user);
  const offsets = [HEADER_BYTES, 0, 0, HEADER_BYTES + owner.length].flatMap((offset) => littleEndian(offset, 4));
  return Uint8Array.from([
    1,
    0,
    ...littleEndian(SELF_RELATIVE | DACL_PROTECTED | DACL_PRESENT, 2),
    ...offsets,
    ...owner,
    ...list,
  ]);
}

/** Who else can reach the object, in words; undefined when it is private. */
export function judgeDescriptor(descriptor: Uint8Array, user: string): string | undefined {
  const view = viewOf(descriptor);
  const trusted = [user, SYSTEM, ADMINISTRATORS];
  const [ownerAt, listAt] = [view.getUint32(4, true), view.getUint32(16, true)];
  const owner = ownerAt ? sidAt(descriptor, ownerAt) : "nobody";
  if (!trusted.includes(owner)) {
    return `belongs to ${KNOWN_NAMES[owner] ?? owner}, not to the user who runs this program`;
  }
  if (!(view.getUint16(2, true) & DACL_PRESENT) || !listAt) return "has no access list, which lets everyone in";
  for (
    let left = view.getUint16(listAt + 4, true), at = listAt + 8;
    left > 0;
    left--, at += view.getUint16(at + 2, true)
  ) {
    const type = view.getUint8(at);
    if (DENY_TYPES.includes(type) || view.getUint32(at + 4, true) === 0) continue;
    if (!ALLOW_TYPES.includes(type)) return `has an access entry of type ${type}, which cannot be judged`;
    // An entry that only children inherit counts too: SQLite's own files get it.
    const sid = sidAt(descriptor, at + 8);
    if (![...trusted, ...OWNER_PLACEHOLDERS].includes(sid)) return `gives access to ${KNOWN_NAMES[sid] ?? sid}`;
  }
  return undefined;
}
