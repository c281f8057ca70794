import { ref } from "../../spec/model/expr.js";
import { convertedTo } from "../../spec/model/operands.js";
import { outputOf, type SetOp } from "../../spec/model/plan.js";
import { Buffer, KeyedBuffer } from "./buffers.js";
import { bind, liveOutput, variableOf, type Consumer, type Context, type Place } from "./context.js";
import { convertedCode } from "./comparisons.js";

export function produceSetOp(context: Context, node: SetOp, place: Place, consume: Consumer): void {
  const { code } = context;
  const columns = liveOutput(context, node);
  const ids = columns.map(({ id }) => id);
  const eachRowOf = (index: number, handle: (values: string[]) => void): void => {
    const sources = outputOf(node.inputs[index]).map(ref);
    context.produce(node.inputs[index], place, (env) =>
      handle(
        columns.map((column) => {
          const source = sources[node.columns.indexOf(column)];
          const converted = convertedTo(source, column.type, context.dialect);
          return code.local(convertedCode(context, variableOf(env, source.id), source, converted));
        }),
      ),
    );
  };

  if (node.op === "union" && node.all) {
    const all = Buffer.create(code, ids.length);
    all.fill(() => node.inputs.forEach((_, index) => eachRowOf(index, (values) => all.append(values))));
    return all.forEach((at) => consume(bind(place.outer, ids, all.load(at, ids.length))));
  }

  // Each distinct row is followed by its count so far, and its count in the current input.
  const counted = new KeyedBuffer(code, ids.length + 2, ids.length);
  const count = (index: number): void => {
    const adds = index === 0 || node.op === "union";
    eachRowOf(index, (values) => {
      const cell = counted.cell(counted.findOrAdd(values, ["0", "0"]), ids.length + (adds ? 0 : 1));
      code.line(node.all ? `${cell}++;` : `${cell} = 1;`);
    });
    if (adds) return;
    counted.forEach((at) => {
      const [soFar, current] = [counted.cell(at, ids.length), counted.cell(at, ids.length + 1)];
      const combined =
        node.op === "intersect" ? `Math.min(${soFar}, ${current})` : `Math.max(${soFar} - ${current}, 0)`;
      code.line(`${soFar} = ${combined}; ${current} = 0;`);
    });
  };
  counted.fill(() => node.inputs.forEach((_, index) => count(index)));
  counted.rejectNearTies(columns);
  counted.forEach((at) => {
    const copies = code.name("n");
    code.block(`for (let ${copies} = ${counted.cell(at, ids.length)}; ${copies} > 0; ${copies}--)`, () =>
      consume(bind(place.outer, ids, counted.load(at, ids.length))),
    );
  });
}
