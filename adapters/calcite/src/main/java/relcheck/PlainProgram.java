package relcheck;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.plan.hep.HepProgramBuilder;
import org.apache.calcite.rel.RelNode;

/** Runs rules as a test of Calcite's would: one HepProgram, with an addRuleInstance for each, in order. */
final class PlainProgram {
  private PlainProgram() {}

  /** A plain program has no match limit. If another limit gives another plan, it would not end, or not here. */
  static RelNode run(RelNode initial, List<String> names, RuleBook book, int matchLimit) {
    RelNode plan = runWithin(initial, names, book, matchLimit);
    if (!shapeOf(plan).equals(shapeOf(runWithin(initial, names, book, matchLimit + 1)))) {
      throw new Declined("a rule does not settle within " + matchLimit + " matches");
    }
    return plan;
  }

  /** Each run numbers its correlation variables anew. */
  private static String shapeOf(RelNode plan) {
    return PlanText.of(plan).replaceAll("\\$cor\\d+", "");
  }

  private static RelNode runWithin(RelNode initial, List<String> names, RuleBook book, int matchLimit) {
    RelNode plan = initial;
    Pairings pairings = new Pairings();
    List<RelOptRule> pending = new ArrayList<>();
    for (String name : names) {
      Optional<RelOptRule> rule = book.rule(name);
      if (rule.isPresent()) {
        pending.add(rule.get());
        continue;
      }
      plan = runRules(plan, pending, matchLimit);
      pending.clear();
      if (pairings.allows(name, plan)) {
        plan = book.select(List.of(name)).get(name).apply(plan);
      }
    }
    return runRules(plan, pending, matchLimit);
  }

  private static RelNode runRules(RelNode plan, List<RelOptRule> rules, int matchLimit) {
    if (rules.isEmpty()) {
      return plan;
    }
    HepProgramBuilder program = HepProgram.builder().addMatchLimit(matchLimit);
    rules.forEach(program::addRuleInstance);
    HepPlanner planner = new HepPlanner(program.build());
    planner.setExecutor(plan.getCluster().getPlanner().getExecutor());
    planner.setRoot(plan);
    return planner.findBestExp();
  }
}
