/** Binds a query: its WITH clause, and then a SELECT, VALUES or a set operation. */
import type { Node, SelectStmt, WithClause } from "libpg-query";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import type { Expr } from "../../../model/expr.js";
import { constantOf } from "../../../model/operands.js";
import { newColumn, outputOf, type Plan, type SetOp } from "../../../model/plan.js";
import { evaluatedOnce } from "../../../program/functions/calls.js";
import { bindAll, locationOf } from "./expression.js";
import { fieldsOf, renamed } from "./from.js";
import { typeOfAlternatives, widen } from "./alternatives.js";
import { convertColumns, oneRow, outputValues, Projection } from "./projection.js";
import { bindRecursion } from "./recursion.js";
import { errorAt, sameName, type BoundQuery, type Cte, type Scope } from "./scope.js";
import { bindClauses, bindSelect } from "./select.js";
import { checkSize, deeper, planSize } from "./shape.js";

const SET_OPERATIONS: Readonly<Record<string, SetOp["op"]>> = {
  SETOP_UNION: "union",
  SETOP_INTERSECT: "intersect",
  SETOP_EXCEPT: "except",
};

function bindWith({ ctes: nodes = [], recursive }: WithClause, outer: Scope): Scope {
  const { context } = outer;
  const { source } = context;
  const definitions = nodes.flatMap((node) => ("CommonTableExpr" in node ? [node.CommonTableExpr] : []));
  const names = definitions.map(({ ctename, location }) => source.name(ctename, location));
  let ctes = outer.ctes;
  definitions.forEach(({ ctequery, aliascolnames, ctematerialized, search_clause, cycle_clause }, index) => {
    const name = names[index];
    if (search_clause || cycle_clause)
      throw new UnsupportedError(`a ${cycle_clause ? "CYCLE" : "SEARCH"} clause`, source.position(name));
    if (names.slice(0, index).some((other) => sameName(other, name, context.conventions))) {
      throw errorAt(context, name, `the CTE ${name.text} is defined twice`);
    }
    const unfinished = recursive ? names.slice(index).map((later): Cte => ({ name: later, uses: 0 })) : [];
    const scope = { ...outer, ctes: [...unfinished, ...ctes] };
    const rename = (query: BoundQuery): BoundQuery => ({
      ...query,
      names: renamed(query.names, source.names(aliascolnames), name, context),
    });
    const query = rename(
      (recursive && bindRecursion(ctequery, name, scope, rename)) || bindQuery(ctequery, scope),
    );
    // PostgreSQL never inlines a CTE that calls a volatile function.
    const once = ctematerialized === "CTEMaterializeAlways" || context.conventions.postgresRules;
    ctes = [{ name, query: once ? { ...query, plan: evaluatedOnce(query.plan) } : query, uses: 0 }, ...ctes];
  });
  return { ...outer, ctes };
}

function bindValues(lists: readonly Node[], outer: Scope): BoundQuery {
  const { dialect, conventions, source } = outer.context;
  const scope: Scope = {
    ...outer,
    parent: outer,
    fields: [],
    relations: [],
    columns: new Set(),
    aliases: undefined,
    aggregates: undefined,
    windows: undefined,
    clause: "VALUES",
  };
  const written = lists.map((list) => {
    const items = ("List" in list && list.List.items) || [];
    // Calcite takes `(ROW(1, 2))` for a row of two columns.
    const fields =
      conventions.calciteShapes && items.length === 1 && "RowExpr" in items[0] && items[0].RowExpr.args;
    return bindAll(fields || items, scope);
  });
  const ragged = written.findIndex((row) => row.length !== written[0].length);
  if (ragged >= 0) {
    throw new InputError("the rows of VALUES differ in length", source.position(locationOf(lists[ragged])));
  }
  const types = written[0].map((_, index) =>
    typeOfAlternatives(
      written.map((row) => row[index]),
      dialect,
    ),
  );
  const rows = written.map((row) => row.map((value, index) => widen(value, types[index], dialect)));
  const columns = types.map((type, index) => newColumn(`EXPR$${index}`, type));
  const names = columns.map(({ name }, index) => ({
    text: conventions.postgresRules ? `column${index + 1}` : conventions.mysqlText ? `column_${index}` : name,
  }));

  const constants = rows.map((row) =>
    row.map((value, index) => constantOf(value, types[index], dialect)).filter((cell) => cell !== undefined),
  );
  if (constants.every((row) => row.length === columns.length)) {
    return { plan: { kind: "values", columns, rows: constants }, names };
  }
  const computed = (row: readonly Expr[]): Plan => {
    const projection = new Projection(oneRow());
    row.forEach((value, index) => projection.add(value, columns[index].name));
    return projection.build();
  };
  const inputs = rows.map(computed);
  return {
    plan: inputs.length === 1 ? inputs[0] : { kind: "setOp", op: "union", all: true, inputs, columns },
    names,
  };
}

function bindSetOperation(select: SelectStmt, op: SetOp["op"], scope: Scope): BoundQuery {
  const { dialect, source } = scope.context;
  const [left, right] = [select.larg, select.rarg].map((side) =>
    bindQuery({ SelectStmt: side ?? {} }, scope),
  );
  return source.at(locationOf(select.rarg), () => {
    const [leftValues, rightValues] = [left.plan, right.plan].map(outputValues);
    if (leftValues.length !== rightValues.length) {
      const widths = `${leftValues.length} on the left, ${rightValues.length} on the right`;
      throw new InputError(`Column count mismatch in ${op.toUpperCase()}: ${widths}`);
    }
    const types = leftValues.map((value, index) => typeOfAlternatives([value, rightValues[index]], dialect));
    const inputs = [left, right].map(({ plan }) =>
      convertColumns(plan, (value, index) => widen(value, types[index], dialect)),
    );
    const columns = outputOf(left.plan).map(({ name }, index) => newColumn(name, types[index]));
    return { plan: { kind: "setOp", op, all: select.all === true, inputs, columns }, names: left.names };
  });
}

function bindBody(select: SelectStmt, outer: Scope, keepsOrder: boolean): BoundQuery {
  const scope = select.withClause ? bindWith(select.withClause, outer) : outer;
  const op = SET_OPERATIONS[select.op ?? ""];
  if (!op && !select.valuesLists) return bindSelect(select, scope, keepsOrder);
  const body = op ? bindSetOperation(select, op, scope) : bindValues(select.valuesLists ?? [], scope);
  if (!select.sortClause && !select.limitCount && !select.limitOffset) return body;
  return bindClauses(select, { plan: body.plan, fields: fieldsOf(body), relations: [] }, scope, keepsOrder);
}

/** `keepsOrder` is for the outermost query, whose ORDER BY is part of its answer. */
export function bindQuery(node: Node | undefined, outer: Scope, keepsOrder = false): BoundQuery {
  const { context } = outer;
  if (node === undefined || !("SelectStmt" in node)) {
    throw new UnsupportedError("a statement that is not a query", context.source.position(0));
  }
  return context.source.at(locationOf(node) ?? 0, () => {
    const query = deeper(context, () => bindBody(node.SelectStmt, outer, keepsOrder));
    checkSize(planSize(query.plan));
    return query;
  });
}
