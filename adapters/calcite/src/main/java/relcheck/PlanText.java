package relcheck;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.externalize.RelWriterImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlExplainLevel;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Pair;

/** Calcite's EXPLAIN text, with what that text would otherwise hide or misstate put right. */
final class PlanText {
  private PlanText() {}

  static String of(RelNode plan) {
    StringWriter text = new StringWriter();
    RelNode named = withCurrentNames(plan, Map.of());
    named.explain(
        new RelWriterImpl(new PrintWriter(text), SqlExplainLevel.EXPPLAN_ATTRIBUTES, false) {
          @Override
          protected void explain_(RelNode node, List<Pair<String, Object>> attributes) {
            List<Pair<String, Object>> shown = new ArrayList<>(attributes);
            if (node instanceof Values) {
              shown.add(0, Pair.of("type", node.getRowType()));
            }
            super.explain_(node, shown);
          }
        });
    return text.toString().replace(System.lineSeparator(), "\n");
  }

  /**
   * Calcite reads a correlated column by position but prints it by the name that it had when the
   * variable was made. Rules rename columns, after which the text would point at another one.
   */
  private static RelNode withCurrentNames(RelNode node, Map<CorrelationId, List<String>> outer) {
    Map<CorrelationId, List<String>> bound = new HashMap<>(outer);
    if (!node.getInputs().isEmpty()) {
      node.getVariablesSet().forEach(variable -> bound.put(variable, boundNames(node)));
    }
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : node.getInputs()) {
      inputs.add(withCurrentNames(input, node instanceof Correlate && !inputs.isEmpty() ? bound : outer));
    }
    RelNode copy = inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
    return bound.isEmpty() ? copy : copy.accept(new Renamer(node.getCluster().getRexBuilder(), bound));
  }

  private static List<String> boundNames(RelNode node) {
    List<String> names = new ArrayList<>(node.getInput(0).getRowType().getFieldNames());
    if (!(node instanceof Join)) {
      return names;
    }
    names.addAll(node.getInput(1).getRowType().getFieldNames());
    return SqlValidatorUtil.uniquify(names, true);
  }

  private static final class Renamer extends RexShuttle {
    private final RexBuilder builder;
    private final Map<CorrelationId, List<String>> bound;

    Renamer(RexBuilder builder, Map<CorrelationId, List<String>> bound) {
      this.builder = builder;
      this.bound = bound;
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery subQuery) {
      RelNode plan = withCurrentNames(subQuery.rel, bound);
      return super.visitSubQuery(plan == subQuery.rel ? subQuery : subQuery.clone(plan));
    }

    @Override
    public RexNode visitFieldAccess(RexFieldAccess access) {
      if (!(access.getReferenceExpr() instanceof RexCorrelVariable)) {
        return super.visitFieldAccess(access);
      }
      CorrelationId variable = ((RexCorrelVariable) access.getReferenceExpr()).id;
      List<String> names = bound.getOrDefault(variable, List.of());
      int position = access.getField().getIndex();
      if (position >= names.size() || names.get(position).equals(access.getField().getName())) {
        return access;
      }
      RelDataType row = builder.getTypeFactory().builder().add(names.get(position), access.getType()).build();
      return builder.makeFieldAccess(builder.makeCorrel(row, variable), 0);
    }
  }
}
