/** Arrays, multisets, maps and structs as types. */
import { commonType, isNumeric, typeName, type Member, type SqlType } from "./types.js";

/** Types inside types. The text of a value doubles its quotes at each level. */
export const MAX_TYPE_DEPTH = 8;

export type Collection = "array" | NonNullable<SqlType["form"]>;

export function isNested({ kind }: SqlType): boolean {
  return kind === "array" || kind === "struct";
}

export function depthOf({ members = [] }: SqlType): number {
  return members.reduce((deepest, { type }) => Math.max(deepest, 1 + depthOf(type)), 0);
}

export function arrayOf(type: SqlType, notNull = false): SqlType {
  return { kind: "array", members: [{ name: "", type, ...(notNull && { notNull }) }] };
}

export function structOf(members: readonly Member[]): SqlType {
  return { kind: "struct", members };
}

export function multisetOf(type: SqlType, notNull = false): SqlType {
  return { ...arrayOf(type, notNull), form: "multiset" };
}

/** No table holds a NULL key. */
export function mapOf(key: SqlType, value: SqlType, notNull = false): SqlType {
  const entry = structOf([
    { name: "KEY", type: key, notNull: true },
    { name: "VALUE", type: value, ...(notNull && { notNull }) },
  ]);
  return { ...arrayOf(entry, true), form: "map" };
}

/** The types of a map's keys and of its values. */
export function entryTypes(map: SqlType): SqlType[] {
  return (memberAt(map).type.members ?? []).map(({ type }) => type);
}

/** The field at this index, from 0, or an array's element. */
export function memberAt({ kind, members = [] }: SqlType, index = 0): Member {
  return members[kind === "array" ? 0 : index];
}

/** Whether a value of this type can be a member. An opaque one has no order. */
export function canNest(type: SqlType): boolean {
  return type.kind !== "opaque" && type.kind !== "sketch" && depthOf(type) < MAX_TYPE_DEPTH;
}

export function nestedTypeName(type: SqlType): string {
  if (type.form === "map") return `MAP<${entryTypes(type).map(typeName).join(", ")}>`;
  if (type.kind === "array") return `${typeName(memberAt(type).type)} ${type.form ? "MULTISET" : "ARRAY"}`;
  return `ROW(${type.members?.map((member) => typeName(member.type)).join(", ")})`;
}

/** Absent unless the values of both are already values of the result, as numbers of any kind are. */
export function commonNestedType(a: SqlType, b: SqlType): SqlType | undefined {
  if (a.kind !== b.kind || a.form !== b.form || a.members?.length !== b.members?.length) return undefined;
  const members = (a.members ?? []).flatMap(({ name, type }, index) => {
    const other = memberAt(b, index).type;
    const untyped = type.kind === "null" || other.kind === "null";
    const alike = untyped || type.kind === other.kind || (isNumeric(type) && isNumeric(other));
    const common = alike ? commonType(type, other) : undefined;
    return common ? [{ name, type: common }] : [];
  });
  return members.length === a.members?.length ? { ...a, members } : undefined;
}

/** Whether a cast leaves every value as it is. */
export function onlyWidens(from: SqlType, to: SqlType): boolean {
  if (from.kind === "null") return true;
  if (isNested(from) || isNested(to)) {
    const alike =
      from.kind === to.kind && from.form === to.form && from.members?.length === to.members?.length;
    return alike && (from.members ?? []).every(({ type }, i) => onlyWidens(type, memberAt(to, i).type));
  }
  const fits = (size: "length" | "precision" | "scale"): boolean =>
    (from[size] ?? Infinity) <= (to[size] ?? Infinity);
  if (from.kind === "text" && to.kind === "text" && !to.fixed && !to.name) return fits("length");
  if (to.kind === "decimal" && to.precision === undefined) return isNumeric(from) && from.kind !== "double";
  const common = from.kind === to.kind ? commonType(from, to) : undefined;
  return common !== undefined && typeName(common) === typeName(to) && fits("precision");
}
