package relcheck;

import java.util.HashSet;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/**
 * Keeps a rewrite from plans that Calcite's own programs never give it, where a wrong result would be no fault of
 * Calcite's. Programs.standard removes every sub-query before it decorrelates, and pairs each family of sub-query
 * rules with its own decorrelator. SEMI_JOIN_REMOVE is meant only for semi joins that were added as redundant.
 */
final class Pairings {
  private static final Set<String> CLASSIC =
      Set.of("FILTER_SUB_QUERY_TO_CORRELATE", "PROJECT_SUB_QUERY_TO_CORRELATE", RuleBook.DECORRELATOR);
  private static final Set<String> MARK =
      Set.of(
          "FILTER_SUB_QUERY_TO_MARK_CORRELATE",
          "PROJECT_SUB_QUERY_TO_MARK_CORRELATE",
          RuleBook.TOP_DOWN_DECORRELATOR);

  private final Set<String> fired = new HashSet<>();
  private boolean semiJoinsAreRedundant = true;

  boolean allows(String rule, RelNode plan) {
    if (CLASSIC.contains(rule) && MARK.stream().anyMatch(fired::contains)
        || MARK.contains(rule) && CLASSIC.stream().anyMatch(fired::contains)) {
      return false;
    }
    if (rule.equals(RuleBook.DECORRELATOR) || rule.equals(RuleBook.TOP_DOWN_DECORRELATOR)) {
      return !hasSubQuery(plan);
    }
    return !rule.equals("SEMI_JOIN_REMOVE") || semiJoinsAreRedundant;
  }

  void record(String rule, RelNode before, RelNode after) {
    fired.add(rule);
    if (semiJoins(after) > semiJoins(before) && !rule.equals("JOIN_ADD_REDUNDANT_SEMI_JOIN")) {
      semiJoinsAreRedundant = false;
    }
  }

  private static int semiJoins(RelNode plan) {
    int own = plan instanceof Join && ((Join) plan).getJoinType() == JoinRelType.SEMI ? 1 : 0;
    return own + plan.getInputs().stream().mapToInt(Pairings::semiJoins).sum();
  }

  private static boolean hasSubQuery(RelNode plan) {
    boolean[] found = {false};
    plan.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery subQuery) {
            found[0] = true;
            return subQuery;
          }
        });
    return found[0] || plan.getInputs().stream().anyMatch(Pairings::hasSubQuery);
  }
}
