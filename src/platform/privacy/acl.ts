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
const LIST_HEADER_BYTES = 8;
const ENTRY_HEADER_BYTES = 8;
const DESCRIPTOR_REVISION = 1;
const LIST_REVISION = 2;
const RESERVED = 0;
const ABSENT = 0;
const ACCESS_ALLOWED = 0;
const ACCESS_ALLOWED_CALLBACK = 9;
const ALLOW_TYPES = [ACCESS_ALLOWED, ACCESS_ALLOWED_CALLBACK];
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
    ACCESS_ALLOWED,
    isFolder ? INHERITED_BY_CHILDREN : 0,
    ...littleEndian(ENTRY_HEADER_BYTES + sid.length, 2),
    ...littleEndian(FILE_ALL_ACCESS, 4),
    ...sid,
  ]);
  const list = [
    LIST_REVISION,
    RESERVED,
    ...littleEndian(LIST_HEADER_BYTES + entries.flat().length, 2),
    ...littleEndian(entries.length, 4),
    ...entries.flat(),
  ];
  const owner = sidBytes(user);
  // Where the owner, the group, the audit list and the access list begin.
  const offsets = [HEADER_BYTES, ABSENT, ABSENT, HEADER_BYTES + owner.length].flatMap((offset) =>
    littleEndian(offset, 4)
  );
  return Uint8Array.from([
    DESCRIPTOR_REVISION,
    RESERVED,
    ...littleEndian(SELF_RELATIVE | DACL_PROTECTED | DACL_PRESENT, 2),
    ...offsets,
    ...owner,
    ...list,
  ]);
}

/** The offset of each entry of an access list. */
function* entryOffsets(view: DataView, listAt: number): Generator<number> {
  const count = view.getUint16(listAt + 4, true);
  let offset = listAt + LIST_HEADER_BYTES;
  for (let index = 0; index < count; index++) {
    yield offset;
    offset += view.getUint16(offset + 2, true);
  }
}

/** Who else can reach the object, in words; undefined when it is private. */
export function judgeDescriptor(descriptor: Uint8Array, user: string): string | undefined {
  const view = viewOf(descriptor);
  const trusted = [user, SYSTEM, ADMINISTRATORS];
  const ownerAt = view.getUint32(4, true);
  const listAt = view.getUint32(16, true);
  const owner = ownerAt ? sidAt(descriptor, ownerAt) : "nobody";
  if (!trusted.includes(owner)) {
    return `belongs to ${KNOWN_NAMES[owner] ?? owner}, not to the user who runs this program`;
  }
  if (!(view.getUint16(2, true) & DACL_PRESENT) || !listAt) return "has no access list, which lets everyone in";
  for (const at of entryOffsets(view, listAt)) {
    const type = view.getUint8(at);
    const rights = view.getUint32(at + 4, true);
    if (DENY_TYPES.includes(type) || rights === 0) continue;
    if (!ALLOW_TYPES.includes(type)) return `has an access entry of type ${type}, which cannot be judged`;
    // An entry that only children inherit counts too: SQLite's own files get it.
    const sid = sidAt(descriptor, at + ENTRY_HEADER_BYTES);
    if (![...trusted, ...OWNER_PLACEHOLDERS].includes(sid)) return `gives access to ${KNOWN_NAMES[sid] ?? sid}`;
  }
  return undefined;
}
