// How a value is written into an HTTP request. OpenAPI 3's defaults are left unsaid, so that two descriptions of the
// same request have the same canonical form.
import { isObject, type JsonObject } from "../../../platform/json.ts";
import { listIn, objectIn, textIn } from "../document/lenient_values.ts";

const DELIMITED_STYLES = new Map([["ssv", "spaceDelimited"], ["pipes", "pipeDelimited"], ["tsv", "tabDelimited"]]);

function defaultStyleIn(place: string): string {
  return place === "path" || place === "header" ? "simple" : "form";
}

/** `explode` changes nothing for a scalar. */
export function styleOf(parameter: JsonObject, place: string, isScalar: boolean): JsonObject {
  const style = textIn(parameter.style) ?? defaultStyleIn(place);
  const explodesByDefault = style === "form" || style === "cookie";
  const explode = typeof parameter.explode === "boolean" && !isScalar ? parameter.explode : explodesByDefault;
  const isDefault = style === defaultStyleIn(place) && explode === explodesByDefault;
  return { ...(!isDefault && { style, explode }), ...(parameter.allowReserved === true && { allow_reserved: true }) };
}

/** Swagger 2.0's `collectionFormat` in OpenAPI 3's words. Its default differs: a list is joined by commas. */
export function swaggerStyleOf(parameter: JsonObject, place: string): JsonObject {
  if (parameter.type !== "array") return {};
  const format = textIn(parameter.collectionFormat) ?? "csv";
  const innerFormats: string[] = [];
  for (let items = objectIn(parameter.items); items.type === "array"; items = objectIn(items.items)) {
    innerFormats.push(textIn(items.collectionFormat) ?? "csv");
  }
  return {
    ...styleOf({ style: DELIMITED_STYLES.get(format), explode: format === "multi" }, place, false),
    ...(innerFormats.length > 0 && { item_formats: innerFormats }),
  };
}

function partEncodingOf(value: unknown): JsonObject {
  const part = objectIn(value);
  const media_type = textIn(part.contentType);
  return { ...(media_type && { media_type }), ...styleOf(part, "query", false), ...encodingOf(part) };
}

/** How the fields of a form, or the parts of a multipart body, are written. */
export function encodingOf({ encoding, prefixEncoding, itemEncoding }: JsonObject): JsonObject {
  const fields = Object.entries(objectIn(encoding)).map(([name, part]) => [name, partEncodingOf(part)] as const)
    .filter(([, part]) => Object.keys(part).length > 0);
  return {
    ...(fields.length > 0 && { encoding: Object.fromEntries(fields) }),
    ...(listIn(prefixEncoding).length > 0 && { prefix_encoding: listIn(prefixEncoding).map(partEncodingOf) }),
    ...(isObject(itemEncoding) && { item_encoding: partEncodingOf(itemEncoding) }),
  };
}
