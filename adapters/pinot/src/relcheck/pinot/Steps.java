package relcheck.pinot;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptListener;
import org.apache.calcite.plan.RelOptListener.RuleAttemptedEvent;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.pinot.calcite.rel.rules.PinotRelDistributionTraitRule;
import org.apache.pinot.calcite.rel.rules.PinotRuleUtils;
import org.apache.pinot.calcite.rel.traits.TraitAssignment;
import org.apache.pinot.calcite.sql2rel.PinotConvertletTable;
import org.apache.pinot.query.context.PhysicalPlannerContext;
import org.apache.pinot.query.context.PlannerContext;
import org.apache.pinot.query.planner.physical.v2.PRelNode;
import org.apache.pinot.query.planner.physical.v2.RelToPRelConverter;
import org.apache.pinot.query.planner.physical.v2.opt.PRelNodeTransformer;
import org.apache.pinot.query.planner.physical.v2.opt.PRelOptRule;
import org.apache.pinot.query.planner.physical.v2.opt.PhysicalOptRuleSet;
import org.apache.pinot.sql.parsers.SqlNodeAndOptions;

/** Watches one run of the planner: which rules fire, and, if wanted, the plan after each. */
final class Steps {
  /** relcheck's name for what is wrong before any rule. It is a step, so that it is checked against the SQL. */
  private static final String TRANSLATION = "(translation from SQL)";
  /** Pinot decorrelates and then trims unused fields, in one step. It is named for the first that had work to do. */
  private static final String DECORRELATION = "RelDecorrelator";
  private static final String TRIMMING = "RelFieldTrimmer";

  // A rule that never ends is stopped by a count, since a timeout would depend on the machine.
  private static final int SPARE_FIRINGS = 30;
  private static final int FIRINGS_PER_OPERATOR = 4;

  static final class Step {
    final String rule;
    final RelNode plan;

    Step(String rule, RelNode plan) {
      this.rule = rule;
      this.plan = plan;
    }
  }

  final List<String> fired = new ArrayList<>();
  private RelOptRule running;
  private int inARow;
  private int mostInARow;
  private final boolean keepsPlans;
  private final List<Step> steps = new ArrayList<>();
  private RelOptPlanner exchangePlanner;
  private RelNode beforeRules;

  Steps(boolean keepsPlans) {
    this.keepsPlans = keepsPlans;
  }

  void listenTo(PlannerContext context) {
    exchangePlanner = context.getRelTraitPlanner();
    for (RelOptPlanner planner : List.of(context.getRelOptPlanner(), exchangePlanner)) {
      planner.addListener(
          new Stub<>(RelOptListener.class)
              .on("ruleAttempted", arguments -> attempted(planner, (RuleAttemptedEvent) arguments[0]))
              .on("ruleProductionSucceeded", arguments -> produced(planner, (RuleAttemptedEvent) arguments[0]))
              .build());
    }
  }

  /** The rule that is running now, and so the one that threw. Null between rules. */
  String running() {
    return running == null ? null : nameOf(running);
  }

  /** Every step from the SQL to the finished plan, each as the text of a plan that can be run. */
  List<String[]> texts(Query query, RelRoot finished) {
    List<Step> all = new ArrayList<>();
    SqlNodeAndOptions parsed = query.parse("");
    boolean physical = finished.rel instanceof PRelNode;
    try (PlannerContext context = query.contextOf(parsed)) {
      RelNode translated = translate(parsed.getSqlNode(), context);
      all.add(new Step(TRANSLATION, translated));
      if (beforeRules != null) {
        all.add(new Step(Plans.isCorrelated(translated) ? DECORRELATION : TRIMMING, beforeRules));
      }
      all.addAll(steps);
      if (physical) {
        all.addAll(physicalSteps(query, context.getPhysicalPlannerContext()));
      }
    }
    List<String[]> texts = new ArrayList<>();
    String last = "";
    for (Step step : all) {
      boolean isLast = step == all.get(all.size() - 1);
      String text = PlanText.of(isLast ? finished : finished.withRel(Plans.withMissingExchanges(step.plan, physical)));
      if (!text.equals(last)) {
        texts.add(new String[] {step.rule, text});
      }
      last = text;
    }
    return texts;
  }

  private Void attempted(RelOptPlanner planner, RuleAttemptedEvent event) {
    if (keepsPlans && beforeRules == null) {
      beforeRules = Plans.snapshot(planner.getRoot());
    }
    running = event.isBefore() ? event.getRuleCall().getRule() : null;
    return null;
  }

  private Void produced(RelOptPlanner planner, RuleAttemptedEvent event) {
    RelOptRule rule = event.getRuleCall().getRule();
    // That rule changes no operator, and fires many times for each.
    if (event.isBefore() || rule instanceof PinotRelDistributionTraitRule) {
      return null;
    }
    String name = nameOf(rule);
    inARow = !fired.isEmpty() && fired.get(fired.size() - 1).equals(name) ? inARow + 1 : 1;
    if (inARow == 1) {
      mostInARow = SPARE_FIRINGS + FIRINGS_PER_OPERATOR * Plans.size(planner.getRoot());
    }
    if (inARow > mostInARow) {
      running = rule;
      throw new AssertionError("it keeps firing on its own result, and was stopped");
    }
    fired.add(name);
    if (keepsPlans) {
      steps.add(new Step(name, Plans.snapshot(planner.getRoot())));
    }
    return null;
  }

  private static String nameOf(RelOptRule rule) {
    Class<?> family = rule.getClass().getEnclosingClass();
    boolean bare = family != null && !Rules.SWITCHABLE.contains(rule.toString()) && family.getSimpleName().startsWith("Pinot");
    return bare ? family.getSimpleName() + "." + rule : rule.toString();
  }

  /** The first part of QueryEnvironment.toRelation. */
  private static RelNode translate(SqlNode sql, PlannerContext context) {
    SqlValidator validator = context.getValidator();
    SqlNode validated = validator.validate(sql);
    RelOptCluster cluster = RelOptCluster.create(context.getRelOptPlanner(), new RexBuilder(validator.getTypeFactory()));
    return new SqlToRelConverter(
            context.getPlanner(),
            validator,
            (Prepare.CatalogReader) validator.getCatalogReader(),
            cluster,
            PinotConvertletTable.INSTANCE,
            PinotRuleUtils.PINOT_SQL_TO_REL_CONFIG)
        .convertQuery(validated, false, true)
        .rel;
  }

  /** RelToPRelConverter.toPRelNode, run once more. A plan can be run once its workers and exchanges are assigned. */
  private List<Step> physicalSteps(Query query, PhysicalPlannerContext context) {
    RelNode logical = Plans.snapshot(exchangePlanner.getRoot());
    PRelNode plan = TraitAssignment.assign(RelToPRelConverter.create(logical, context.getNodeIdGenerator()), context);
    List<Step> physical = new ArrayList<>();
    for (PRelNodeTransformer transformer : PhysicalOptRuleSet.create(context, query.cluster.tableCache())) {
      plan = transformer.execute(plan);
      if (Plans.hasExchange(plan.unwrap())) {
        physical.add(new Step(nameOf(transformer), plan.unwrap()));
      }
    }
    return physical;
  }

  /** Most transformers are lambdas around a rule. */
  private static String nameOf(PRelNodeTransformer transformer) {
    for (Field captured : transformer.getClass().getDeclaredFields()) {
      if (PRelOptRule.class.isAssignableFrom(captured.getType())) {
        try {
          captured.setAccessible(true);
          return captured.get(transformer).getClass().getSimpleName();
        } catch (IllegalAccessException e) {
          throw new IllegalAccessError(e.getMessage());
        }
      }
    }
    return transformer.getClass().getSimpleName();
  }
}
