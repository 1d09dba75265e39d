import { allHold, anyHolds, type Verdict } from "./verdict.ts";

const RANGE = /([[(])([^,()[\]]*)(?:,([^,()[\]]*))?([\])])/g;

/** Orders two versions by their leading numbers. Undefined where a qualifier, such as `-rc1`, would decide. */
function compareVersions(left: string, right: string): number | undefined {
  if (left === right) return 0;
  const [a, b] = [left, right].map((one) => /^\d+(?:\.\d+)*/.exec(one)?.[0].split(".").map(Number));
  if (!a || !b) return undefined;
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const difference = (a[index] ?? 0) - (b[index] ?? 0);
    if (difference !== 0) return difference;
  }
  return /^[\d.]+$/.test(left + right) ? 0 : undefined;
}

function isOrdered(low: string, high: string, mayBeEqual: boolean): Verdict {
  if (!low || !high) return true;
  const order = compareVersions(low, high);
  return order === undefined ? undefined : order < 0 || (mayBeEqual && order === 0);
}

/** Whether a version is the one that is asked for, or lies in the ranges that are. */
export function satisfies(version: string, wanted: string): Verdict {
  if (version === wanted) return true;
  if (!version || !wanted || (version + wanted).includes("$") || /^(?:LATEST|RELEASE)$/.test(wanted)) return undefined;
  const ranges = [...wanted.replace(/\s/g, "").matchAll(RANGE)];
  return anyHolds(
    ranges.map(([, opening, low = "", high = low, closing]) =>
      allHold([isOrdered(low, version, opening === "["), isOrdered(version, high, closing === "]")])
    ),
  );
}

/** Maven 3.9 runs on Java 8 or later, so a `<jdk>` is decided if all of those give the same answer. */
export function matchesEveryJdk(wanted: string): Verdict {
  const isBefore8 = (version: string): boolean => /^1\.[0-7](?!\d)/.test(version);
  if (/^!?1\.[0-7](?!\d)/.test(wanted)) return wanted.startsWith("!");
  const [, low, high, closing] = /^[[(]([\d.]*),([\d.]*)([\])])$/.exec(wanted.replace(/\s/g, "")) ?? [];
  if (low === undefined || high === undefined) return undefined;
  if (isBefore8(high) || (high === "1.8" && closing === ")")) return false;
  return !high && (isBefore8(low) || (low === "1.8" && wanted.startsWith("["))) ? true : undefined;
}
