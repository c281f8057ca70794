package relcheck;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Exchange;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Minus;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.SortExchange;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.core.Window;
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
    withCurrentNames(plan, Map.of()).explain(new Writer(new PrintWriter(text)));
    return text.toString();
  }

  /** The first of these that a node extends names it. */
  private static final List<Class<? extends RelNode>> OPERATORS =
      List.of(
          TableScan.class, Values.class, Filter.class, Project.class, Calc.class, Aggregate.class,
          Window.class, Join.class, Correlate.class, Union.class, Intersect.class, Minus.class,
          Sort.class, SortExchange.class, Exchange.class);

  /** An engine's own operator gets the name of Calcite's class at its end, which is how relcheck knows it. */
  private static String nameOf(RelNode node) {
    String name = node.getRelTypeName().replaceAll("\\W", "");
    if (node.getClass().getName().startsWith("org.apache.calcite.")) {
      return name;
    }
    for (Class<? extends RelNode> operator : OPERATORS) {
      if (operator.isInstance(node)) {
        String kind = operator.getSimpleName();
        String full = name.endsWith(kind) ? name : name + kind;
        return Character.isLetter(full.charAt(0)) ? Character.toUpperCase(full.charAt(0)) + full.substring(1) : kind;
      }
    }
    return name;
  }

  /** A group as Calcite prints it, but with EXCLUDE on any frame, and its calls' DISTINCT and IGNORE NULLS. */
  private static String windowText(Window.Group group, String printed) {
    int calls = printed.lastIndexOf("aggs [");
    StringBuilder text = new StringBuilder(printed.substring(0, calls < 0 ? printed.length() - 1 : calls));
    String exclusion = exclusionOf(group);
    if (!exclusion.isEmpty() && !printed.contains(exclusion)) {
      text.append(exclusion).append(' ');
    }
    StringJoiner listed = new StringJoiner(", ", "aggs [", "])");
    for (Window.RexWinAggCall call : group.aggCalls) {
      String start = call.getOperator().getName() + (call.distinct ? "(DISTINCT " : "(");
      StringJoiner operands = new StringJoiner(", ", start, call.ignoreNulls ? ") IGNORE NULLS" : ")");
      call.getOperands().forEach(operand -> operands.add(operand.toString()));
      listed.add(operands.toString());
    }
    return text.append(listed).toString();
  }

  /** Empty if there is none. Found by reflection, since older versions of Calcite have no EXCLUDE. */
  private static String exclusionOf(Window.Group group) {
    try {
      String exclusion = String.valueOf(Window.Group.class.getField("exclude").get(group));
      return exclusion.contains("OTHER") ? "" : exclusion;
    } catch (ReflectiveOperationException absent) {
      return "";
    }
  }

  private static final class Writer extends RelWriterImpl {
    Writer(PrintWriter out) {
      super(out, SqlExplainLevel.EXPPLAN_ATTRIBUTES, false);
    }

    @Override
    protected void explain_(RelNode node, List<Pair<String, Object>> attributes) {
      StringJoiner shown = new StringJoiner(", ", "(", ")").setEmptyValue("");
      if (node instanceof Values) {
        shown.add("type=[" + node.getRowType() + "]");
      }
      for (Pair<String, Object> attribute : attributes) {
        if (!(attribute.right instanceof RelNode)) {
          shown.add(attribute.left + "=[" + valueOf(node, attribute) + "]");
        }
      }
      if (node instanceof Window) {
        shown.add("modifiers=[shown]");
      }
      pw.print(spacer + nameOf(node) + shown.toString().replace(System.lineSeparator(), "\n") + "\n");
      spacer.add(2);
      node.getInputs().forEach(input -> input.explain(this));
      spacer.subtract(2);
    }

    private static String valueOf(RelNode node, Pair<String, Object> attribute) {
      String printed = String.valueOf(attribute.right);
      if (!(node instanceof Window) || !attribute.left.startsWith("window#")) {
        return printed;
      }
      int position = Integer.parseInt(attribute.left.substring("window#".length()));
      return windowText(((Window) node).groups.get(position), printed);
    }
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
