package relcheck;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableInterpretable;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRules;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.schema.SchemaPlus;

/**
 * Runs a plan on Calcite's enumerable engine. Only the rules without which it cannot run are added,
 * so the rows are those of the plan given and not of a further optimized one.
 */
final class Engine implements DataContext {
  private static final List<RelOptRule> LOWERING =
      List.of(
          CoreRules.FILTER_SUB_QUERY_TO_CORRELATE,
          CoreRules.PROJECT_SUB_QUERY_TO_CORRELATE,
          CoreRules.JOIN_SUB_QUERY_TO_CORRELATE,
          CoreRules.PROJECT_TO_LOGICAL_PROJECT_AND_WINDOW,
          CoreRules.CALC_TO_WINDOW,
          CoreRules.AGGREGATE_REDUCE_FUNCTIONS,
          CoreRules.AGGREGATE_EXPAND_WITHIN_DISTINCT,
          CoreRules.AGGREGATE_EXPAND_DISTINCT_AGGREGATES,
          CoreRules.MULTI_JOIN_OPTIMIZE);

  private final Map<String, Object> variables =
      new HashMap<>(Map.of("timeZone", TimeZone.getTimeZone("UTC"), "locale", Locale.ROOT));
  private final Catalog catalog;
  private final RelNode plan;
  private final Bindable<?> compiled;

  Engine(RelNode logical, Catalog catalog) {
    this.catalog = catalog;
    RelNode lowered = rewrite(logical, LOWERING);
    RelOptPlanner planner = lowered.getCluster().getPlanner();
    EnumerableRules.rules().forEach(planner::addRule);
    planner.addRule(EnumerableRules.ENUMERABLE_CALC_RULE);
    planner.removeRule(EnumerableRules.ENUMERABLE_MERGE_JOIN_RULE);
    planner.removeRule(EnumerableRules.ENUMERABLE_MERGE_UNION_RULE);
    RelTraitSet runnable = lowered.getTraitSet().replace(EnumerableConvention.INSTANCE).simplify();
    planner.setRoot(planner.changeTraits(lowered, runnable));
    plan = rewrite(planner.findBestExp(), RelOptRules.CALC_RULES);
    compiled =
        EnumerableInterpretable.toBindable(variables, null, (EnumerableRel) plan, EnumerableRel.Prefer.ARRAY);
  }

  private static RelNode rewrite(RelNode plan, List<RelOptRule> rules) {
    HepPlanner planner = new HepPlanner(HepProgram.builder().addRuleCollection(rules).build());
    planner.setRoot(plan);
    return planner.findBestExp();
  }

  List<String> types() {
    List<String> types = new ArrayList<>();
    plan.getRowType().getFieldList().forEach(field -> types.add(ColumnType.spelling(field.getType())));
    return types;
  }

  List<List<Object>> run() {
    List<RelDataTypeField> fields = plan.getRowType().getFieldList();
    List<List<Object>> rows = new ArrayList<>();
    for (Object result : compiled.bind(this)) {
      // The engine gives a row of one column as the bare value.
      Object[] values = result instanceof Object[] ? (Object[]) result : new Object[] {result};
      List<Object> row = new ArrayList<>();
      fields.forEach(field -> row.add(ColumnType.toJson(values[field.getIndex()], field.getType())));
      rows.add(row);
    }
    return rows;
  }

  @Override
  public SchemaPlus getRootSchema() {
    return catalog.root.plus();
  }

  @Override
  public JavaTypeFactory getTypeFactory() {
    return (JavaTypeFactory) plan.getCluster().getTypeFactory();
  }

  @Override
  public QueryProvider getQueryProvider() {
    throw new UnsupportedOperationException("tables are scanned, not queried");
  }

  @Override
  public Object get(String name) {
    return variables.get(name);
  }
}
