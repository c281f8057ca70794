/** Operations on lists, for the walks that every check repeats. */

/** Like the method, which V8 runs several times slower. */
export function flatMap<T, U>(items: readonly T[], expand: (item: T, index: number) => readonly U[]): U[] {
  const all: U[] = [];
  for (let i = 0; i < items.length; i++) {
    const some = expand(items[i], i);
    for (let j = 0; j < some.length; j++) all.push(some[j]);
  }
  return all;
}

/** Returns the same list when no item changes. */
export function mapKeeping<T>(items: readonly T[], change: (item: T, index: number) => T): readonly T[] {
  let changed: T[] | undefined;
  for (let i = 0; i < items.length; i++) {
    const item = change(items[i], i);
    if (item !== items[i]) (changed ??= items.slice())[i] = item;
  }
  return changed ?? items;
}

/** Returns the same object when it already has this value. */
export function withField<T extends object, Key extends keyof T>(object: T, key: Key, value: T[Key]): T {
  if (object[key] === value) return object;
  const copy = { ...object };
  copy[key] = value;
  return copy;
}
