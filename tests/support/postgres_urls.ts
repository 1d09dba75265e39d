import * as fc from "fast-check";

const PIECES = [
  ...["a", "db", "5432", "::1", "é", "%41", "%2F", "%40", "%2C", "%", "%00", "+", "#"],
  ...[":", "@", "/", "?", "&", "=", ",", "[", "]", "?host=", "&port=", "?dbname=", "&user=", "&ssl=true"],
];

/** URLs made of the grammar's own marks in any order, so that many are malformed. */
export const jumbledUrls = fc.tuple(
  fc.constantFrom("postgres://", "postgresql://"),
  fc.array(fc.constantFrom(...PIECES), { maxLength: 9 }),
).map(([scheme, pieces]) => scheme + pieces.join(""));
