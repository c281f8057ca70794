package relcheck;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.sql2rel.RelDecorrelator;
import org.apache.calcite.sql2rel.RelFieldTrimmer;
import org.apache.calcite.tools.RelBuilder;

/** The rewrites on offer, by name. Each makes at most one change to a plan. */
final class RuleBook {
  static final String DECORRELATOR = "RelDecorrelator";
  static final String TOP_DOWN_DECORRELATOR = "TopDownGeneralDecorrelator";

  /** What runs when a request chooses nothing: a usual heuristic phase, before join ordering. */
  private static final List<String> DEFAULTS =
      List.of(
          "FILTER_SUB_QUERY_TO_CORRELATE",
          "PROJECT_SUB_QUERY_TO_CORRELATE",
          "JOIN_SUB_QUERY_TO_CORRELATE",
          "FILTER_REDUCE_EXPRESSIONS",
          "PROJECT_REDUCE_EXPRESSIONS",
          "FILTER_MERGE",
          "FILTER_PROJECT_TRANSPOSE",
          "FILTER_AGGREGATE_TRANSPOSE",
          "FILTER_SET_OP_TRANSPOSE",
          "FILTER_INTO_JOIN",
          "JOIN_CONDITION_PUSH",
          "PROJECT_MERGE",
          "PROJECT_REMOVE",
          "UNION_MERGE",
          "UNION_TO_DISTINCT",
          "AGGREGATE_PROJECT_MERGE",
          "AGGREGATE_REMOVE");

  private final Map<String, UnaryOperator<RelNode>> rewrites = new LinkedHashMap<>();
  /** Those of the rewrites that are rules, and not passes over a whole plan. */
  private final Map<String, RelOptRule> rules = new LinkedHashMap<>();
  private final List<String> userRules = new ArrayList<>();
  private final List<String> defaults = new ArrayList<>();

  /** Adds the rules of {@code userClasses}, a list of class names separated by commas. */
  RuleBook(String userClasses) {
    staticRules(CoreRules.class, "").forEach(this::addRule);
    rewrites.put(DECORRELATOR, plan -> RelDecorrelator.decorrelateQuery(plan, builder(plan)));
    addTopDownDecorrelator();
    rewrites.put("RelFieldTrimmer", plan -> new RelFieldTrimmer(null, builder(plan)).trim(plan));
    DEFAULTS.stream().filter(rewrites::containsKey).forEach(defaults::add);
    for (String className : userClasses.split(",")) {
      if (!className.isBlank()) {
        rulesOfClass(className.trim()).forEach(this::addUserRule);
      }
    }
  }

  List<String> names() {
    return new ArrayList<>(rewrites.keySet());
  }

  List<String> defaults() {
    return new ArrayList<>(defaults);
  }

  List<String> userRules() {
    return new ArrayList<>(userRules);
  }

  Optional<RelOptRule> rule(String name) {
    return Optional.ofNullable(rules.get(name));
  }

  Map<String, UnaryOperator<RelNode>> select(List<String> names) {
    Map<String, UnaryOperator<RelNode>> selected = new LinkedHashMap<>();
    for (String name : names) {
      if (!rewrites.containsKey(name)) {
        throw new IllegalArgumentException("there is no rule named " + name);
      }
      selected.put(name, rewrites.get(name));
    }
    return selected;
  }

  private void addRule(String name, RelOptRule rule) {
    rules.put(name, rule);
    rewrites.put(name, plan -> fireOnce(rule, plan));
  }

  private void addUserRule(String name, RelOptRule rule) {
    addRule(name, rule);
    userRules.add(name);
    defaults.add(name);
  }

  /** By reflection, since releases before 1.42 lack it. */
  private void addTopDownDecorrelator() {
    Method method;
    try {
      Class<?> decorrelator = Class.forName("org.apache.calcite.sql2rel." + TOP_DOWN_DECORRELATOR);
      method = decorrelator.getMethod("decorrelateQuery", RelNode.class, RelBuilder.class);
    } catch (ReflectiveOperationException e) {
      return;
    }
    rewrites.put(
        TOP_DOWN_DECORRELATOR,
        plan -> {
          try {
            return (RelNode) method.invoke(null, plan, builder(plan));
          } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
          }
        });
  }

  private static RelBuilder builder(RelNode plan) {
    return RelFactories.LOGICAL_BUILDER.create(plan.getCluster(), null);
  }

  private static RelNode fireOnce(RelOptRule rule, RelNode plan) {
    if (!holds(plan, rule.getOperand().getMatchedClass())) {
      return plan;
    }
    HepPlanner planner = new HepPlanner(HepProgram.builder().addMatchLimit(1).addRuleInstance(rule).build());
    planner.setExecutor(plan.getCluster().getPlanner().getExecutor());
    planner.setRoot(plan);
    return planner.findBestExp();
  }

  private static boolean holds(RelNode plan, Class<? extends RelNode> operator) {
    return operator.isInstance(plan) || plan.getInputs().stream().anyMatch(input -> holds(input, operator));
  }

  /** A class's static rules, or else the class itself, made from its Config.DEFAULT or by its constructor. */
  private static Map<String, RelOptRule> rulesOfClass(String className) {
    try {
      Class<?> holder = Class.forName(className);
      String name = holder.getSimpleName();
      Map<String, RelOptRule> rules = staticRules(holder, name + ".");
      if (rules.size() == 1 && RelOptRule.class.isAssignableFrom(holder)) {
        return Map.of(name, rules.values().iterator().next());
      }
      if (!rules.isEmpty()) {
        return rules;
      }
      for (Class<?> nested : holder.getDeclaredClasses()) {
        if (RelRule.Config.class.isAssignableFrom(nested)) {
          return Map.of(name, ((RelRule.Config) nested.getField("DEFAULT").get(null)).toRule());
        }
      }
      return Map.of(name, holder.asSubclass(RelOptRule.class).getConstructor().newInstance());
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(
          "The rule class " + className + " was not found."
              + " Add its jar or folder to RELCHECK_CALCITE_CLASSPATH.");
    } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
      throw new IllegalArgumentException(
          className + " gives no rule (" + e + "). It needs a public static RelOptRule field,"
              + " a Config.DEFAULT, or a public constructor without arguments.");
    }
  }

  private static Map<String, RelOptRule> staticRules(Class<?> holder, String prefix) {
    Map<String, RelOptRule> rules = new TreeMap<>();
    for (Field field : holder.getFields()) {
      if (Modifier.isStatic(field.getModifiers()) && RelOptRule.class.isAssignableFrom(field.getType())) {
        try {
          rules.put(prefix + field.getName(), (RelOptRule) field.get(null));
        } catch (IllegalAccessException e) {
          throw new IllegalArgumentException(holder.getName() + " must be public.", e);
        }
      }
    }
    return rules;
  }
}
