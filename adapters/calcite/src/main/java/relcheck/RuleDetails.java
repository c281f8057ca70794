package relcheck;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptRuleOperand;

/** What the hello says of each rule, so that the fuzzer can aim at it whatever it is called. */
final class RuleDetails {
  private static final String ANY = "any";

  /** The protocol's operators, by the simple name of a class that an operand's class is or extends. */
  private static final Map<String, String> OPERATORS =
      Map.ofEntries(
          Map.entry("Filter", "filter"),
          Map.entry("Project", "project"),
          Map.entry("Join", "join"),
          Map.entry("Aggregate", "aggregate"),
          Map.entry("Union", "union"),
          Map.entry("Intersect", "intersect"),
          Map.entry("Minus", "except"),
          Map.entry("SetOp", "setOp"),
          Map.entry("Sort", "sort"),
          Map.entry("Window", "window"),
          Map.entry("Correlate", "correlate"),
          Map.entry("Values", "values"),
          Map.entry("TableScan", "scan"),
          Map.entry("Calc", "calc"),
          Map.entry("MultiJoin", "multiJoin"),
          Map.entry("HyperGraph", "hyperGraph"));

  /** Rules that make an operator, or a kind of one such as a semi join, that SQL does not translate to. */
  private static final Map<String, List<String>> PRODUCES =
      Map.ofEntries(
          Map.entry("FILTER_TO_CALC", List.of("calc")),
          Map.entry("PROJECT_TO_CALC", List.of("calc")),
          Map.entry("JOIN_TO_MULTI_JOIN", List.of("multiJoin")),
          Map.entry("JOIN_TO_HYPER_GRAPH", List.of("hyperGraph")),
          Map.entry("FILTER_SUB_QUERY_TO_CORRELATE", List.of("correlate", "join")),
          Map.entry("PROJECT_SUB_QUERY_TO_CORRELATE", List.of("correlate")),
          Map.entry("INTERSECT_TO_SEMI_JOIN", List.of("join")),
          Map.entry("MINUS_TO_ANTI_JOIN", List.of("join")),
          Map.entry("PROJECT_TO_SEMI_JOIN", List.of("join")),
          Map.entry("JOIN_ADD_REDUNDANT_SEMI_JOIN", List.of("join")));

  /** SQL puts a projection between most operators. These move it up past its consumer, or merge it in. */
  private static final Map<String, List<String>> CLEARS_BELOW =
      Map.of(
          "aggregate", List.of("AGGREGATE_PROJECT_MERGE"),
          "filter", List.of("FILTER_PROJECT_TRANSPOSE"),
          "sort", List.of("SORT_PROJECT_TRANSPOSE"),
          "join", List.of("JOIN_PROJECT_LEFT_TRANSPOSE_INCLUDE_OUTER", "JOIN_PROJECT_RIGHT_TRANSPOSE_INCLUDE_OUTER"));

  private static final Set<String> SET_OPERATIONS = Set.of("union", "intersect", "except", "setOp");

  /** And these push it into its input. */
  private static final Map<String, List<String>> CLEARS_ABOVE =
      Map.of(
          "union", List.of("PROJECT_SET_OP_TRANSPOSE"),
          "setOp", List.of("PROJECT_SET_OP_TRANSPOSE"),
          "join", List.of("PROJECT_JOIN_TRANSPOSE"),
          "filter", List.of("PROJECT_FILTER_TRANSPOSE_WHOLE_EXPRESSIONS"));

  /** These give an operator forms that it lacks after translation, such as a third input. */
  private static final Map<String, List<String>> SHAPES =
      Map.of(
          "window", List.of("PROJECT_TO_LOGICAL_PROJECT_AND_WINDOW"),
          "values", List.of("FILTER_REDUCE_EXPRESSIONS", "PROJECT_FILTER_VALUES_MERGE"),
          "calc", List.of("FILTER_TO_CALC", "PROJECT_TO_CALC", "CALC_MERGE"),
          "multiJoin", List.of("FILTER_MULTI_JOIN_MERGE"),
          "union", List.of("UNION_MERGE"),
          "intersect", List.of("INTERSECT_MERGE"),
          "except", List.of("MINUS_MERGE"),
          "setOp", List.of("UNION_MERGE", "INTERSECT_MERGE", "MINUS_MERGE"));

  /** The engine cannot run a sub-query without these. */
  private static final List<String> SUB_QUERY_RULES =
      List.of("FILTER_SUB_QUERY_TO_CORRELATE", "PROJECT_SUB_QUERY_TO_CORRELATE", "JOIN_SUB_QUERY_TO_CORRELATE");

  /** For the rewrites whose operands do not show what must have run before them. */
  private static final Map<String, List<String>> FOLLOWS =
      Map.of(
          RuleBook.DECORRELATOR,
          SUB_QUERY_RULES,
          RuleBook.TOP_DOWN_DECORRELATOR,
          List.of(
              "FILTER_SUB_QUERY_TO_MARK_CORRELATE",
              "PROJECT_SUB_QUERY_TO_MARK_CORRELATE",
              "JOIN_SUB_QUERY_TO_CORRELATE"),
          "SEMI_JOIN_REMOVE",
          List.of("JOIN_ADD_REDUNDANT_SEMI_JOIN"));

  private RuleDetails() {}

  static ObjectNode of(RuleBook book) {
    ObjectNode all = JsonNodeFactory.instance.objectNode();
    for (String name : book.names()) {
      ObjectNode details = all.putObject(name);
      Set<String> helpers = new LinkedHashSet<>(FOLLOWS.getOrDefault(name, List.of()));
      book.rule(name).ifPresent(rule -> describe(rule.getOperand(), details.putObject("operands"), helpers, book));
      if (name.equals(RuleBook.DECORRELATOR) || name.equals(RuleBook.TOP_DOWN_DECORRELATOR)) {
        details.putObject("operands").put("operator", "subquery");
      }
      if (SUB_QUERY_RULES.contains(name)) {
        details.put("required", true);
      }
      helpers.retainAll(book.names());
      helpers.remove(name);
      helpers.forEach(details.putArray("helpers")::add);
      PRODUCES.getOrDefault(name, List.of()).forEach(details.putArray("produces")::add);
    }
    return all;
  }

  private static void describe(RelOptRuleOperand operand, ObjectNode into, Set<String> helpers, RuleBook book) {
    String operator = operatorOf(operand.getMatchedClass());
    into.put("operator", operator);
    helpers.addAll(SHAPES.getOrDefault(operator, List.of()));
    // Only the user's own rules can make an operator of the user's own.
    if (!operand.getMatchedClass().getName().startsWith("org.apache.calcite.")) {
      helpers.addAll(book.userRules());
    }
    // A rule may look at an input that its operands leave open, directly or through metadata.
    if (operand.getChildOperands().isEmpty()) {
      helpers.addAll(CLEARS_BELOW.getOrDefault(operator, List.of()));
      if (SET_OPERATIONS.contains(operator)) {
        helpers.add("PROJECT_REMOVE");
      }
    }
    ArrayNode inputs = into.putArray("inputs");
    for (RelOptRuleOperand child : operand.getChildOperands()) {
      String below = operatorOf(child.getMatchedClass());
      if (!below.equals(ANY) && !below.equals("project")) {
        helpers.addAll(List.of("PROJECT_MERGE", "PROJECT_REMOVE"));
        if (!operator.equals("project")) {
          helpers.addAll(CLEARS_BELOW.getOrDefault(operator, List.of()));
          helpers.addAll(CLEARS_ABOVE.getOrDefault(below, List.of()));
        }
      }
      describe(child, inputs.addObject(), helpers, book);
    }
  }

  private static String operatorOf(Class<?> matched) {
    for (Class<?> type = matched; type != null; type = type.getSuperclass()) {
      if (type.getName().startsWith("org.apache.calcite.") && OPERATORS.containsKey(type.getSimpleName())) {
        return OPERATORS.get(type.getSimpleName());
      }
    }
    return ANY;
  }
}
