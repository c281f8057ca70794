package relcheck.pinot;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.util.Util;
import org.apache.pinot.common.utils.config.QueryOptionsUtils;
import org.apache.pinot.query.QueryEnvironment;
import org.apache.pinot.query.context.PlannerContext;
import org.apache.pinot.query.planner.physical.DispatchableSubPlan;
import org.apache.pinot.spi.utils.CommonConstants;
import org.apache.pinot.spi.utils.CommonConstants.Broker.Request.QueryOptionKey;
import org.apache.pinot.sql.parsers.CalciteSqlParser;
import org.apache.pinot.sql.parsers.SqlNodeAndOptions;

/** A request's query in the hands of Pinot's planner. */
final class Query {
  // The public compile() leaves no moment at which to add a listener, so these are its own steps.
  private static final Method CONTEXT = hidden("getPlannerContext", SqlNodeAndOptions.class);
  private static final Method COMPILE = hidden("compileQuery", SqlNode.class, PlannerContext.class);
  private static final Method DISPATCH = hidden("toDispatchableSubPlan", RelRoot.class, PlannerContext.class);

  final Cluster cluster;
  final Map<String, String> options;
  private final String sql;
  private final QueryEnvironment environment;

  static final class Planned {
    final RelRoot root;
    final DispatchableSubPlan stages;

    Planned(RelRoot root, DispatchableSubPlan stages) {
      this.root = root;
      this.stages = stages;
    }
  }

  Query(JsonNode request, Cluster cluster) {
    this.cluster = cluster;
    sql = request.get("sql").asText();
    Map<String, String> written = new HashMap<>();
    request.get("options").properties().forEach(option -> written.put(option.getKey(), option.getValue().asText()));
    options = QueryOptionsUtils.resolveCaseInsensitiveOptions(written);
    Rules.choose(request, options);
    // Pinot's default is off, but relcheck takes a query that does not say so to mean what it does in SQL.
    options.putIfAbsent(QueryOptionKey.ENABLE_NULL_HANDLING, "true");
    environment =
        new QueryEnvironment(
            QueryEnvironment.configBuilder()
                .requestId(-1)
                .database(CommonConstants.DEFAULT_DATABASE)
                .tableCache(cluster.tableCache())
                .workerManager(cluster.workerManager())
                .isNullHandlingEnabled(QueryOptionsUtils.isNullHandlingEnabled(options))
                .build());
  }

  /** Throws LinkageError unless this Pinot has the steps that are called here. */
  static void requireSteps() {}

  /** Plans down to stages, since some queries are refused only then. */
  Planned plan(Steps steps) {
    SqlNodeAndOptions parsed = parse("");
    try (PlannerContext context = contextOf(parsed)) {
      steps.listenTo(context);
      RelRoot root = (RelRoot) call(COMPILE, parsed.getSqlNode(), context);
      declineForeignColumns(parsed.getSqlNode());
      return new Planned(root, (DispatchableSubPlan) call(DISPATCH, root, context));
    }
  }

  /** Pinot's own answer to the query under {@code explain}, such as "EXPLAIN PLAN FOR". */
  String explain(String explain) {
    try (QueryEnvironment.CompiledQuery compiled = environment.compile(explain + " " + sql, parse(explain + " "))) {
      return compiled.explain(0, null).getExplainPlan();
    }
  }

  /** Validation changes the tree, so each use needs one of its own. */
  SqlNodeAndOptions parse(String prefix) {
    SqlNodeAndOptions parsed = CalciteSqlParser.compileToSqlNodeAndOptions(prefix + sql);
    parsed.setExtraOptions(options);
    return parsed;
  }

  PlannerContext contextOf(SqlNodeAndOptions parsed) {
    return (PlannerContext) call(CONTEXT, parsed);
  }

  /** The tree has been validated, so a star has become the names of its columns. */
  private void declineForeignColumns(SqlNode validated) {
    validated.accept(
        new SqlBasicVisitor<Void>() {
          @Override
          public Void visit(SqlIdentifier identifier) {
            for (Table table : cluster.tables) {
              table.foreignTypes.forEach(
                  (column, type) -> {
                    if (column.equalsIgnoreCase(Util.last(identifier.names))) {
                      throw new Declined("the column " + column + ", since Pinot has no type " + type);
                    }
                  });
            }
            return null;
          }
        });
  }

  private Object call(Method step, Object... arguments) {
    try {
      return step.invoke(environment, arguments);
    } catch (InvocationTargetException e) {
      throw Util.throwAsRuntime(e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalAccessError(e.getMessage());
    }
  }

  private static Method hidden(String name, Class<?>... parameters) {
    try {
      Method method = QueryEnvironment.class.getDeclaredMethod(name, parameters);
      method.setAccessible(true);
      return method;
    } catch (NoSuchMethodException e) {
      throw new NoSuchMethodError("QueryEnvironment." + name + List.of(parameters));
    }
  }
}
