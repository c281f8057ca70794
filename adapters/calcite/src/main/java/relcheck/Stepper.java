package relcheck;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;

/** Fires rules one at a time, and keeps the plan after each firing. */
final class Stepper {
  /** Some rules grow a plan without end. */
  private static final int MAX_STEPS = 200;
  private static final int MAX_TEXT_LENGTH = 50_000;

  static final class Step {
    final String rule;
    final String text;

    Step(String rule, String text) {
      this.rule = rule;
      this.text = text;
    }
  }

  static final class RuleFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final String rule;

    RuleFailure(String rule, Throwable cause) {
      super(cause);
      this.rule = rule;
    }
  }

  private final String initialText;
  private final List<Step> steps = new ArrayList<>();
  private final Set<String> seen = new HashSet<>();
  private final Pairings pairings = new Pairings();
  private RelNode plan;

  Stepper(RelNode initial) {
    plan = initial;
    initialText = PlanText.of(initial);
    seen.add(initialText);
  }

  /** Each rule in turn fires while it can, and the list is repeated until no rule gives a new plan. */
  void run(Map<String, UnaryOperator<RelNode>> rules, int maxFirings) {
    Map<String, Integer> firings = new HashMap<>();
    int before;
    do {
      before = steps.size();
      rules.forEach(
          (name, rule) -> {
            while (firings.getOrDefault(name, 0) < maxFirings && fire(name, rule)) {
              firings.merge(name, 1, Integer::sum);
            }
          });
    } while (steps.size() > before);
  }

  private boolean fire(String name, UnaryOperator<RelNode> rule) {
    if (steps.size() >= MAX_STEPS || text().length() > MAX_TEXT_LENGTH || !pairings.allows(name, plan)) {
      return false;
    }
    Watch.enter(name);
    try {
      RelNode next = rule.apply(plan);
      if (next == plan) {
        return false;
      }
      String text = PlanText.of(next);
      if (!seen.add(text)) {
        return false;
      }
      pairings.record(name, plan, next);
      plan = next;
      steps.add(new Step(name, text));
      return true;
    } catch (RuntimeException | AssertionError | StackOverflowError | LinkageError e) {
      throw new RuleFailure(name, e);
    } finally {
      Watch.leave();
    }
  }

  RelNode plan() {
    return plan;
  }

  String initialText() {
    return initialText;
  }

  String text() {
    return steps.isEmpty() ? initialText : steps.get(steps.size() - 1).text;
  }

  List<Step> steps() {
    return steps;
  }
}
