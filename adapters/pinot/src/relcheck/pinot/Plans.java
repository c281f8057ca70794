package relcheck.pinot;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelDistribution;
import org.apache.calcite.rel.RelDistributions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Exchange;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.pinot.calcite.rel.logical.PinotLogicalExchange;
import org.apache.pinot.calcite.rel.logical.PinotLogicalSortExchange;
import org.apache.pinot.calcite.rel.rules.PinotRuleUtils;
import org.apache.pinot.query.planner.physical.v2.PRelNode;

/** Plans as they stand between two rules. */
final class Plans {
  /** A hash of no keys sends every row to one worker. */
  private static final RelDistribution GATHER = RelDistributions.hash(List.of());

  private Plans() {}

  /** A copy that the planner's later firings leave alone. */
  static RelNode snapshot(RelNode vertex) {
    return withInputs(PinotRuleUtils.unboxRel(vertex), Plans::snapshot);
  }

  static int size(RelNode vertex) {
    return 1 + PinotRuleUtils.unboxRel(vertex).getInputs().stream().mapToInt(Plans::size).sum();
  }

  static boolean contains(RelNode plan, Predicate<RelNode> test) {
    return test.test(plan) || plan.getInputs().stream().anyMatch(input -> contains(input, test));
  }

  static boolean hasExchange(RelNode plan) {
    return contains(plan, node -> node instanceof Exchange);
  }

  static boolean isCorrelated(RelNode plan) {
    return contains(plan, node -> node instanceof Correlate || !node.getVariablesSet().isEmpty());
  }

  /**
   * Each exchange rule serves one kind of operator, so the plans between them lack some exchanges.
   * With a gather in each such place, a plan is wrong only if a rule that has fired is.
   */
  static RelNode withMissingExchanges(RelNode plan, boolean physical) {
    boolean distributed = contains(plan, node -> node.getRelTypeName().startsWith("Pinot"));
    return distributed && !(plan instanceof PRelNode) ? gathering(plan, null, physical) : plan;
  }

  private static RelNode gathering(RelNode node, RelNode parent, boolean physical) {
    // The logical planner gives an aggregate its exchange as it converts it, and the physical one later.
    boolean waits = awaitsExchange(node, parent) || (physical && node instanceof Aggregate);
    UnaryOperator<RelNode> below = input -> gathering(input, node, physical);
    return withInputs(node, waits ? input -> gather(below.apply(input), node) : below);
  }

  private static boolean awaitsExchange(RelNode node, RelNode parent) {
    if (node.getInputs().stream().anyMatch(input -> input instanceof Exchange)) {
      return false;
    }
    if (node instanceof Sort) {
      // Beneath a sort exchange, it is the copy that each sender runs.
      return !(parent instanceof PinotLogicalSortExchange);
    }
    return node instanceof LogicalAggregate || node instanceof Join || node instanceof SetOp || node instanceof Window;
  }

  private static RelNode gather(RelNode input, RelNode consumer) {
    RelCollation order = consumer instanceof Window ? ((Window) consumer).groups.get(0).orderKeys : RelCollations.EMPTY;
    return order.getKeys().isEmpty()
        ? PinotLogicalExchange.create(input, GATHER)
        : PinotLogicalSortExchange.create(input, GATHER, order, false, true);
  }

  private static RelNode withInputs(RelNode node, UnaryOperator<RelNode> change) {
    List<RelNode> inputs = node.getInputs().stream().map(change).collect(Collectors.toList());
    return inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
  }
}
