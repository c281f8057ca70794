/** Joins: the right input is buffered, and each left row probes it. */
import { conjuncts, type Expr } from "../../spec/model/expr.js";
import { outputIds, type ColumnId, type Join } from "../../spec/model/plan.js";
import { Buffer, KeyedBuffer } from "./buffers.js";
import {
  bind,
  liveIds,
  spend,
  variableOf,
  type Consumer,
  type Context,
  type Env,
  type Place,
} from "./context.js";
import { placeOf } from "./lookups.js";
import { expressionsOf } from "./subqueries.js";

/** A pair of columns that must be equal in any match, by which a large right input is hashed. */
export function hashKeyOf(
  join: Join,
  { equalities = [] }: Place,
): { left: ColumnId; right: ColumnId } | undefined {
  // A mark join must also see the rows whose condition is NULL.
  if (join.joinType === "mark") return undefined;
  const sideOf = (args: readonly Expr[], ids: readonly ColumnId[]): ColumnId | undefined =>
    args.flatMap((arg) => (arg.kind === "column" && ids.includes(arg.id) ? [arg.id] : []))[0];
  for (const test of conjuncts(join.condition)) {
    if (test.kind !== "call" || (test.fn !== "eq" && test.fn !== "is_not_distinct")) continue;
    // Between exact numbers a conversion changes no value, unless it drops zeros.
    const keepsValues = test.args.every(({ type }) => type.kind !== "double" && !type.zeros);
    if (!keepsValues || test.args.some(({ type }) => type.fixed !== test.args[0].type.fixed)) continue;
    const [left, right] = [sideOf(test.args, outputIds(join.left)), sideOf(test.args, outputIds(join.right))];
    if (left !== undefined && right !== undefined) return { left, right };
  }
  const [leftIds, rightIds] = [join.left, join.right].map(outputIds);
  const equated = equalities.find(([left, right]) => leftIds.includes(left) && rightIds.includes(right));
  return equated && { left: equated[0], right: equated[1] };
}

export function produceJoin(context: Context, join: Join, place: Place, consume: Consumer): void {
  const { code } = context;
  const key = hashKeyOf(join, place);
  const rightIds = [...new Set([...(key ? [key.right] : []), ...liveIds(context, join.right)])];
  const keepsRight = join.joinType === "right" || join.joinType === "full";
  const build = new KeyedBuffer(code, rightIds.length + (keepsRight ? 1 : 0), key ? 1 : 0);
  const fill = (from: Place): void =>
    build.fill(() =>
      context.produce(join.right, from, (env) =>
        build.append([...rightIds.map((id) => variableOf(env, id)), ...(keepsRight ? ["false"] : [])]),
      ),
    );
  const probeAll = (emit: Consumer): void =>
    context.produce(join.left, placeOf(join.left, place, place.equalities), (env) => {
      if (join.lateral) fill({ outer: env });
      probe(
        context,
        join,
        { build, rightIds, leftKey: key && variableOf(env, key.left), keepsRight },
        env,
        emit,
      );
    });

  if (!join.lateral) fill(placeOf(join.right, place, place.equalities));
  if (!keepsRight) return probeAll(consume);

  // Unmatched right rows are a second source, and the consumer's code is written only once.
  const ids = liveIds(context, join);
  const joined = Buffer.create(code, ids.length);
  joined.fill(() => {
    probeAll((env) => joined.append(ids.map((id) => variableOf(env, id))));
    build.forEach((at) =>
      code.block(`if (!${build.cell(at, rightIds.length)})`, () =>
        joined.append(
          ids.map((id) => (rightIds.includes(id) ? build.cell(at, rightIds.indexOf(id)) : "null")),
        ),
      ),
    );
  });
  joined.forEach((at) => consume(bind(place.outer, ids, joined.load(at, ids.length))));
}

interface BuildSide {
  readonly build: KeyedBuffer;
  readonly rightIds: readonly ColumnId[];
  readonly leftKey?: string;
  /** Each buffered row ends in a flag that says whether it matched. */
  readonly keepsRight: boolean;
}

function probe(context: Context, join: Join, side: BuildSide, left: Env, consume: Consumer): void {
  const { code } = context;
  const { build, rightIds, leftKey } = side;
  const matched = code.local("false");
  const row = code.local(build.first(leftKey ? [leftKey] : []));
  const right = rightIds.map(() => code.local("null"));
  const both = bind(left, rightIds, right);
  const expressions = expressionsOf(context, join, both);

  /** Moves on to the next matching right row, and runs `onMatch`. */
  const seek = (onMatch: (at: string) => void): void =>
    code.block(`while (${row} >= 0)`, () => {
      spend(context, "1");
      const at = code.local(row);
      right.forEach((variable, index) => code.line(`${variable} = ${build.cell(at, index)};`));
      code.line(`${row} = ${build.next(row)};`);
      if (join.joinType !== "mark") return code.when(expressions.isTrue(join.condition), () => onMatch(at));
      const outcome = code.local(expressions.value(join.condition));
      code.line(`if (${outcome} === null) ${matched} = null;`);
      code.block(`if (${outcome} === true)`, () => onMatch(at));
    });
  const noteMatch = (at: string): void => {
    if (side.keepsRight) code.line(`${build.cell(at, rightIds.length)} = true;`);
  };

  switch (join.joinType) {
    case "inner":
    case "right":
      return seek((at) => {
        noteMatch(at);
        consume(both);
      });
    case "semi":
    case "anti":
    case "mark":
      seek(() => code.line(`${matched} = true; break;`));
      if (join.mark) return consume(bind(left, [join.mark.id], [matched]));
      return code.block(`if (${matched} === ${join.joinType === "semi"})`, () => consume(left));
    case "left":
    case "full":
      return code.block("for (;;)", () => {
        const found = code.local("false");
        seek((at) => {
          noteMatch(at);
          code.line(`${found} = true; break;`);
        });
        code.block(`if (!${found})`, () => {
          code.line(`if (${matched}) break;`);
          for (const variable of right) code.line(`${variable} = null;`);
        });
        code.line(`${matched} = true;`);
        consume(both);
      });
  }
}
