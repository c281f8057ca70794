import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.BiFunction;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptRuleOperand;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Minus;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalWindow;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Rules of different shapes, each right on most of the queries that it fires on. Odd holds them as they are,
 * and Even with the one guard that mends each. Their names say nothing, so the fuzzer has only their operands.
 */
@SuppressWarnings("deprecation")
public final class Planted extends RelOptRule {
  public static final class Odd {
    public static final RelOptRule K1 = unreadLookup(false), K2 = filterBelowSort(false),
        K3 = distinctUnionUnderCalls(false), K4 = outerToInner(false), K5 = callWithoutDistinct(false),
        K6 = filterBelowGroups(false), K7 = limitEachBranch(false), K8 = subtrahendWithoutDistinct(false),
        K9 = filterBelowWindow(false), K10 = selfDifference(false),
        K11 = selfJoin(false), K12 = stackedLimits(false), K13 = countOfJoinKey(false),
        K14 = quotientComparison(false), K15 = existsWithoutLimit(false), K16 = rankToLimit(false),
        K17 = leftJoinsRegrouped(false), K18 = yearToRange(false), K19 = sumOfShifted(false),
        K20 = listToRange(false), K21 = caseToGreatest(false), K22 = dayComparison(false),
        K23 = extremeOfProduct(false), K24 = likeToPrefix(false), K25 = uncastComparison(false),
        K26 = sortOfNegation(false), K27 = countOfCase(false), K28 = boundAcrossJoin(false),
        K29 = boundBelowExtreme(false), K30 = anyToExtreme(false), K31 = unorderedWindow(false),
        K32 = setOfUniqueRows(false), K33 = comparisonWithoutDefault(false);
  }

  public static final class Even {
    public static final RelOptRule K1 = unreadLookup(true), K2 = filterBelowSort(true),
        K3 = distinctUnionUnderCalls(true), K4 = outerToInner(true), K5 = callWithoutDistinct(true),
        K6 = filterBelowGroups(true), K7 = limitEachBranch(true), K8 = subtrahendWithoutDistinct(true),
        K9 = filterBelowWindow(true), K10 = selfDifference(true),
        K11 = selfJoin(true), K12 = stackedLimits(true), K13 = countOfJoinKey(true),
        K14 = quotientComparison(true), K15 = existsWithoutLimit(true), K16 = rankToLimit(true),
        K17 = leftJoinsRegrouped(true), K18 = yearToRange(true), K19 = sumOfShifted(true),
        K20 = listToRange(true), K21 = caseToGreatest(true), K22 = dayComparison(true),
        K23 = extremeOfProduct(true), K24 = likeToPrefix(true), K25 = uncastComparison(true),
        K26 = sortOfNegation(true), K27 = countOfCase(true), K28 = boundAcrossJoin(true),
        K29 = boundBelowExtreme(true), K30 = anyToExtreme(true), K31 = unorderedWindow(true),
        K32 = setOfUniqueRows(true), K33 = comparisonWithoutDefault(true);
  }

  private static int count;

  /** Gives null to decline. */
  private final BiFunction<RelOptRuleCall, RelBuilder, RelNode> rewrite;

  private Planted(RelOptRuleOperand operand, BiFunction<RelOptRuleCall, RelBuilder, RelNode> rewrite) {
    super(operand, "Planted" + ++count);
    this.rewrite = rewrite;
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    RelNode result = rewrite.apply(call, call.builder());
    if (result != null) {
      call.transformTo(result);
    }
  }

  private static RelOptRuleOperand over(Class<? extends RelNode> top, Class<? extends RelNode> below) {
    return operand(top, operand(below, any()));
  }

  private static boolean isPlain(Filter filter) {
    return !RexUtil.SubQueryFinder.containsSubQuery(filter) && !RexUtil.containsCorrelation(filter.getCondition());
  }

  private static ImmutableBitSet read(Filter filter) {
    return RelOptUtil.InputFinder.bits(filter.getCondition());
  }

  /** Calcite's answer, except over an aggregate whose keys are not its input's first columns, which it gets wrong. */
  private static boolean isUnique(RelOptRuleCall call, RelNode input, ImmutableBitSet columns) {
    try {
      return !movesKeys(input) && Boolean.TRUE.equals(call.getMetadataQuery().areColumnsUnique(input, columns));
    } catch (IllegalStateException overMarkCorrelate) {
      return false;
    }
  }

  private static boolean movesKeys(RelNode vertex) {
    RelNode node = vertex.stripped();
    return node instanceof Aggregate && ((Aggregate) node).getGroupSet().length() > ((Aggregate) node).getGroupCount()
        || node.getInputs().stream().anyMatch(Planted::movesKeys);
  }

  /** A rule that rewrites calls anywhere in one operator. `fold` gives null to leave a call. */
  private static RelOptRule folding(Class<? extends RelNode> operator, BiFunction<RexCall, RelBuilder, RexNode> fold) {
    return new Planted(operand(operator, any()), (call, builder) -> {
      RelNode node = call.rel(0);
      RelNode folded = node.accept(new RexShuttle() {
        @Override
        public RexNode visitCall(RexCall each) {
          RexNode simpler = fold.apply(each, builder);
          return simpler == null ? super.visitCall(each) : simpler;
        }
      });
      return folded == node ? null : folded;
    });
  }

  private static RexNode operandOf(RexNode call, int position) {
    return ((RexCall) call).operands.get(position);
  }

  private static boolean isInteger(RexNode node) {
    return node instanceof RexLiteral && SqlTypeUtil.isIntType(node.getType()) && !((RexLiteral) node).isNull();
  }

  private static int intOr(RexNode literal, int absent) {
    return literal == null ? absent : RexLiteral.intValue(literal);
  }

  /** Drops an unread left join whose condition mentions a key of the right side, though it may be no equality. */
  private static RelOptRule unreadLookup(boolean mended) {
    return new Planted(over(Project.class, Join.class), (call, builder) -> {
      Project project = call.rel(0);
      Join join = call.rel(1);
      int width = join.getLeft().getRowType().getFieldCount();
      if (join.getJoinType() != JoinRelType.LEFT || RexUtil.SubQueryFinder.containsSubQuery(project)
          || RelOptUtil.InputFinder.bits(project.getProjects(), null).length() > width) {
        return null;
      }
      ImmutableBitSet mentioned =
          RelOptUtil.InputFinder.bits(join.getCondition()).except(ImmutableBitSet.range(width)).shift(-width);
      ImmutableBitSet keys = mended ? join.analyzeCondition().rightSet() : mentioned;
      if (keys.isEmpty() || !isUnique(call, join.getRight(), keys)) {
        return null;
      }
      return project.copy(project.getTraitSet(), join.getLeft(), project.getProjects(), project.getRowType());
    });
  }

  /** Filters before a sort that has no limit, though it may have an offset. */
  private static RelOptRule filterBelowSort(boolean mended) {
    return new Planted(over(Filter.class, Sort.class), (call, builder) -> {
      Filter filter = call.rel(0);
      Sort sort = call.rel(1);
      boolean keepsAllOrNothing = sort.fetch == null ? !mended || sort.offset == null : RexLiteral.intValue(sort.fetch) == 0;
      if (!keepsAllOrNothing || !isPlain(filter)) {
        return null;
      }
      return sort.copy(sort.getTraitSet(), List.of(builder.push(sort.getInput()).filter(filter.getCondition()).build()));
    });
  }

  /** Drops the duplicates of a union under calls that ignore them, and takes a filtered SUM for such a call. */
  private static RelOptRule distinctUnionUnderCalls(boolean mended) {
    return new Planted(over(Aggregate.class, Union.class), (call, builder) -> {
      Aggregate aggregate = call.rel(0);
      Union union = call.rel(1);
      boolean ignoresDuplicates = aggregate.getAggCallList().stream().allMatch(each -> {
        SqlKind kind = each.getAggregation().getKind();
        return kind == SqlKind.MIN || kind == SqlKind.MAX || each.isDistinct()
            || !mended && kind == SqlKind.SUM && each.hasFilter();
      });
      if (!union.all || !ignoresDuplicates) {
        return null;
      }
      return aggregate.copy(aggregate.getTraitSet(), List.of(union.copy(union.getTraitSet(), union.getInputs(), false)));
    });
  }

  /** Makes a left join inner under a filter that rejects its padding, and takes one arm of an OR for the whole. */
  private static RelOptRule outerToInner(boolean mended) {
    return new Planted(over(Filter.class, Join.class), (call, builder) -> {
      Filter filter = call.rel(0);
      Join join = call.rel(1);
      ImmutableBitSet padded =
          ImmutableBitSet.range(join.getLeft().getRowType().getFieldCount(), join.getRowType().getFieldCount());
      List<RexNode> tests = mended ? List.of(filter.getCondition()) : RelOptUtil.disjunctions(filter.getCondition());
      if (join.getJoinType() != JoinRelType.LEFT || !isPlain(filter)
          || tests.stream().noneMatch(test -> Strong.isNotTrue(test, padded))) {
        return null;
      }
      RelNode inner =
          join.copy(join.getTraitSet(), join.getCondition(), join.getLeft(), join.getRight(), JoinRelType.INNER, false);
      return builder.push(inner).convert(join.getRowType(), false).filter(filter.getCondition()).build();
    });
  }

  /** Drops DISTINCT from a call whose argument is unique within a group, though a grouping set may lack the keys. */
  private static RelOptRule callWithoutDistinct(boolean mended) {
    return new Planted(operand(Aggregate.class, any()), (call, builder) -> {
      Aggregate aggregate = call.rel(0);
      List<AggregateCall> calls = new ArrayList<>(aggregate.getAggCallList());
      calls.replaceAll(each -> {
        ImmutableBitSet columns = ImmutableBitSet.of(each.getArgList());
        // Under grouping sets, a key is not constant in every group.
        boolean keysAreFixed = !mended || aggregate.getGroupType() == Aggregate.Group.SIMPLE;
        ImmutableBitSet fixed = keysAreFixed ? columns.union(aggregate.getGroupSet()) : columns;
        return each.isDistinct() && isUnique(call, aggregate.getInput(), fixed) ? each.withDistinct(false) : each;
      });
      return calls.equals(aggregate.getAggCallList()) ? null
          : aggregate.copy(aggregate.getTraitSet(), aggregate.getInput(), aggregate.getGroupSet(),
              aggregate.getGroupSets(), calls);
    });
  }

  /** Filters by keys before grouping, though a grouping set may lack them. */
  private static RelOptRule filterBelowGroups(boolean mended) {
    return new Planted(over(Filter.class, Aggregate.class), (call, builder) -> {
      Filter filter = call.rel(0);
      Aggregate aggregate = call.rel(1);
      if (aggregate.getGroupCount() == 0 || read(filter).length() > aggregate.getGroupCount() || !isPlain(filter)
          || mended && aggregate.getGroupType() != Aggregate.Group.SIMPLE) {
        return null;
      }
      builder.push(aggregate.getInput());
      RexNode condition = filter.getCondition().accept(new RexShuttle() {
        @Override
        public RexNode visitInputRef(RexInputRef key) {
          return builder.field(aggregate.getGroupSet().nth(key.getIndex()));
        }
      });
      return aggregate.copy(aggregate.getTraitSet(), List.of(builder.filter(condition).build()));
    });
  }

  /** Limits each branch of a union as well, though the union may drop duplicates. */
  private static RelOptRule limitEachBranch(boolean mended) {
    return new Planted(over(Sort.class, Union.class), (call, builder) -> {
      Sort sort = call.rel(0);
      Union union = call.rel(1);
      if (sort.fetch == null || mended && !union.all || union.getInput(0).stripped() instanceof Sort) {
        return null;
      }
      int rows = RexLiteral.intValue(sort.fetch) + (sort.offset == null ? 0 : RexLiteral.intValue(sort.offset));
      List<RelNode> branches = new ArrayList<>(union.getInputs());
      branches.replaceAll(each -> sort.copy(sort.getTraitSet(), each, sort.getCollation(), null, builder.literal(rows)));
      return sort.copy(sort.getTraitSet(), List.of(union.copy(union.getTraitSet(), branches)));
    });
  }

  /** Drops a DISTINCT from what is subtracted, though EXCEPT ALL counts its rows. */
  private static RelOptRule subtrahendWithoutDistinct(boolean mended) {
    RelOptRuleOperand operand = operand(Minus.class, operand(RelNode.class, any()), operand(Aggregate.class, any()));
    return new Planted(operand, (call, builder) -> {
      Minus minus = call.rel(0);
      Aggregate distinct = call.rel(2);
      if (mended && minus.all || !distinct.getAggCallList().isEmpty()
          || distinct.getGroupType() != Aggregate.Group.SIMPLE || distinct.getGroupCount() == 0) {
        return null;
      }
      List<RelNode> inputs = new ArrayList<>(minus.getInputs());
      inputs.set(1, builder.push(distinct.getInput()).project(builder.fields(distinct.getGroupSet())).build());
      return minus.copy(minus.getTraitSet(), inputs);
    });
  }

  /** Filters by partition keys before a window, and looks at only one of its partitionings. */
  private static RelOptRule filterBelowWindow(boolean mended) {
    return new Planted(over(Filter.class, Window.class), (call, builder) -> {
      Filter filter = call.rel(0);
      Window window = call.rel(1);
      long keeping = window.groups.stream().filter(group -> group.keys.contains(read(filter))).count();
      if (keeping < (mended ? window.groups.size() : 1) || !isPlain(filter)) {
        return null;
      }
      // A RelBuilder would simplify the condition, trusting Calcite that LISTAGG of no rows is NOT NULL.
      return window.copy(window.getTraitSet(), List.of(filter.copy(filter.getTraitSet(), List.of(window.getInput()))));
    });
  }

  /** Folds x - x to 0, though x may be NULL. */
  private static RelOptRule selfDifference(boolean mended) {
    return new Planted(operand(Project.class, any()), (call, builder) -> {
      RelNode project = call.rel(0);
      RelNode folded = project.accept(new RexShuttle() {
        @Override
        public RexNode visitCall(RexCall each) {
          boolean folds = each.isA(SqlKind.MINUS) && SqlTypeUtil.isIntType(each.getType())
              && each.operands.get(0).equals(each.operands.get(1)) && !(mended && each.getType().isNullable());
          return folds ? builder.getRexBuilder().makeLiteral(0, each.getType(), true) : super.visitCall(each);
        }
      });
      // Calcite takes NTH_VALUE of a NOT NULL column to be NOT NULL, though the frame may be too short.
      return folded == project || RelOptUtil.toString(project).contains("NTH_VALUE") ? null : folded;
    });
  }

  /** Reads a table once that is joined to itself on a key, though a left join keeps rows that fail the rest. */
  private static RelOptRule selfJoin(boolean mended) {
    RelOptRuleOperand operand = operand(Join.class, operand(TableScan.class, none()), operand(TableScan.class, none()));
    return new Planted(operand, (call, builder) -> {
      Join join = call.rel(0);
      TableScan scan = call.rel(1);
      boolean onKey = join.analyzeCondition().pairs().stream().anyMatch(pair -> pair.source == pair.target
          && !scan.getRowType().getFieldList().get(pair.source).getType().isNullable()
          && isUnique(call, scan, ImmutableBitSet.of(pair.source)));
      boolean filters = join.getJoinType() == JoinRelType.INNER || !mended && join.getJoinType() == JoinRelType.LEFT;
      if (!onKey || !filters || RexUtil.SubQueryFinder.containsSubQuery(join)
          || !scan.getTable().getQualifiedName().equals(call.rel(2).getTable().getQualifiedName())) {
        return null;
      }
      List<RexNode> twice = new ArrayList<>(builder.push(scan).fields());
      twice.addAll(builder.fields());
      return builder.project(twice).filter(join.getCondition()).convert(join.getRowType(), false).build();
    });
  }

  /** Merges two limits in one order, though the upper one's offset leaves fewer of the lower one's rows. */
  private static RelOptRule stackedLimits(boolean mended) {
    return new Planted(over(Sort.class, Sort.class), (call, builder) -> {
      Sort upper = call.rel(0);
      Sort lower = call.rel(1);
      if (upper.fetch == null || lower.fetch == null || !lower.getCollation().satisfies(upper.getCollation())) {
        return null;
      }
      int skipped = intOr(upper.offset, 0);
      int left = Math.max(0, RexLiteral.intValue(lower.fetch) - (mended ? skipped : 0));
      return lower.copy(lower.getTraitSet(), lower.getInput(), lower.getCollation(),
          builder.literal(skipped + intOr(lower.offset, 0)),
          builder.literal(Math.min(RexLiteral.intValue(upper.fetch), left)));
    });
  }

  /** Counts rows for a column that a join's condition needs to be there, though a left join keeps other rows too. */
  private static RelOptRule countOfJoinKey(boolean mended) {
    return new Planted(over(Aggregate.class, Join.class), (call, builder) -> {
      Aggregate aggregate = call.rel(0);
      Join join = call.rel(1);
      boolean allMatched = join.getJoinType() == JoinRelType.INNER || !mended && join.getJoinType() == JoinRelType.LEFT;
      List<AggregateCall> calls = new ArrayList<>(aggregate.getAggCallList());
      calls.replaceAll(each -> {
        boolean counts = each.getAggregation().getKind() == SqlKind.COUNT && !each.isDistinct()
            && each.getArgList().size() == 1 && Strong.isNotTrue(join.getCondition(), ImmutableBitSet.of(each.getArgList()));
        return allMatched && counts ? each.withArgList(List.of()) : each;
      });
      return calls.equals(aggregate.getAggCallList()) ? null
          : aggregate.copy(aggregate.getTraitSet(), join, aggregate.getGroupSet(), aggregate.getGroupSets(), calls);
    });
  }

  /** Turns x / m >= n into x >= m * n, and does the same to >, though the quotient is cut. */
  private static RelOptRule quotientComparison(boolean mended) {
    return folding(Filter.class, (each, builder) -> {
      if (!each.isA(SqlKind.GREATER_THAN) && !each.isA(SqlKind.GREATER_THAN_OR_EQUAL)) {
        return null;
      }
      RexNode quotient = each.operands.get(0);
      if (!quotient.isA(SqlKind.DIVIDE) || !SqlTypeUtil.isIntType(quotient.getType())
          || !isInteger(operandOf(quotient, 1)) || !isInteger(each.operands.get(1))) {
        return null;
      }
      int divisor = RexLiteral.intValue(operandOf(quotient, 1));
      int bound = RexLiteral.intValue(each.operands.get(1));
      if (divisor <= 0 || bound <= 0) {
        return null;
      }
      int slack = mended && each.isA(SqlKind.GREATER_THAN) ? divisor - 1 : 0;
      return builder.call(each.getOperator(), operandOf(quotient, 0), builder.literal(divisor * bound + slack));
    });
  }

  /** Drops a limit under EXISTS, though it may have an offset. */
  private static RelOptRule existsWithoutLimit(boolean mended) {
    return new Planted(operand(Filter.class, any()), (call, builder) -> {
      RelNode filter = call.rel(0);
      RelNode simpler = filter.accept(new RexShuttle() {
        @Override
        public RexNode visitSubQuery(RexSubQuery query) {
          RelNode rows = query.rel instanceof Project ? query.rel.getInput(0) : query.rel;
          Sort sort = query.isA(SqlKind.EXISTS) && rows instanceof Sort ? (Sort) rows : null;
          boolean drops = sort != null && intOr(sort.fetch, 1) > 0 && !(mended && sort.offset != null);
          return drops ? RexSubQuery.exists(sort.getInput()) : query;
        }
      });
      return simpler == filter ? null : simpler;
    });
  }

  /** Numbers only the first n rows under a filter that keeps numbers up to n, though RANK repeats a number. */
  private static RelOptRule rankToLimit(boolean mended) {
    return new Planted(over(Filter.class, Window.class), (call, builder) -> {
      Filter filter = call.rel(0);
      Window window = call.rel(1);
      Window.Group group = window.groups.get(0);
      RexNode test = filter.getCondition();
      SqlKind kind = group.aggCalls.get(0).getKind();
      int number = window.getInput().getRowType().getFieldCount();
      if (window.getRowType().getFieldCount() != number + 1 || !group.keys.isEmpty()
          || kind != SqlKind.ROW_NUMBER && (mended || kind != SqlKind.RANK)
          || !test.isA(List.of(SqlKind.EQUALS, SqlKind.LESS_THAN, SqlKind.LESS_THAN_OR_EQUAL))
          || !operandOf(test, 0).equals(RexInputRef.of(number, window.getRowType())) || !isInteger(operandOf(test, 1))
          || RexLiteral.intValue(operandOf(test, 1)) < 1 || window.getInput().stripped() instanceof Sort) {
        return null;
      }
      RelNode first = LogicalSort.create(window.getInput(), group.orderKeys, null, operandOf(test, 1));
      return filter.copy(filter.getTraitSet(), List.of(window.copy(window.getTraitSet(), List.of(first))));
    });
  }

  /** Regroups two left joins, though the second condition may accept the padding of the first. */
  private static RelOptRule leftJoinsRegrouped(boolean mended) {
    RelOptRuleOperand operand = operand(Join.class, operand(Join.class, any()), operand(RelNode.class, any()));
    return new Planted(operand, (call, builder) -> {
      Join upper = call.rel(0);
      Join lower = call.rel(1);
      int width = lower.getLeft().getRowType().getFieldCount();
      ImmutableBitSet middle = ImmutableBitSet.range(width, lower.getRowType().getFieldCount());
      if (upper.getJoinType() != JoinRelType.LEFT || lower.getJoinType() != JoinRelType.LEFT
          || RexUtil.SubQueryFinder.containsSubQuery(upper) || RexUtil.SubQueryFinder.containsSubQuery(lower)
          || RelOptUtil.InputFinder.bits(upper.getCondition()).nextSetBit(0) < width
          || mended && !Strong.isNotTrue(upper.getCondition(), middle)) {
        return null;
      }
      RelNode right = upper.copy(upper.getTraitSet(), RexUtil.shift(upper.getCondition(), -width), lower.getRight(),
          upper.getRight(), JoinRelType.LEFT, false);
      return lower.copy(lower.getTraitSet(), lower.getCondition(), lower.getLeft(), right, JoinRelType.LEFT, false);
    });
  }

  /** Turns a test of a date's year into a range, which takes in the first day of the next year. */
  private static RelOptRule yearToRange(boolean mended) {
    return folding(Filter.class, (each, builder) -> {
      RexNode year = each.isA(SqlKind.EQUALS) ? RexUtil.removeCast(each.operands.get(0)) : each;
      if (year == each || !year.isA(SqlKind.EXTRACT) || !isInteger(each.operands.get(1))
          || ((RexLiteral) operandOf(year, 0)).getValue() != TimeUnitRange.YEAR
          || !SqlTypeUtil.isDate(operandOf(year, 1).getType())) {
        return null;
      }
      int wanted = RexLiteral.intValue(each.operands.get(1));
      if (wanted < 1900 || wanted > 9000) {
        return null;
      }
      RexNode date = operandOf(year, 1);
      RexNode from = builder.getRexBuilder().makeDateLiteral(new DateString(wanted, 1, 1));
      RexNode to = builder.getRexBuilder().makeDateLiteral(new DateString(wanted + 1, 1, 1));
      return builder.and(builder.greaterThanOrEqual(date, from),
          mended ? builder.lessThan(date, to) : builder.lessThanOrEqual(date, to));
    });
  }

  /** Turns SUM(x + n) into SUM(x) + n * COUNT(*), though x may be NULL. */
  private static RelOptRule sumOfShifted(boolean mended) {
    return new Planted(over(Aggregate.class, Project.class), (call, builder) -> {
      Aggregate aggregate = call.rel(0);
      Project project = call.rel(1);
      AggregateCall sum = aggregate.getAggCallList().size() == 1 ? aggregate.getAggCallList().get(0) : null;
      if (sum == null || sum.getAggregation().getKind() != SqlKind.SUM || sum.isDistinct() || sum.hasFilter()
          || !project.getVariablesSet().isEmpty()) {
        return null;
      }
      RexNode shifted = project.getProjects().get(sum.getArgList().get(0));
      if (!shifted.isA(SqlKind.PLUS) || !isInteger(operandOf(shifted, 1))) {
        return null;
      }
      List<RexNode> items = new ArrayList<>(project.getProjects());
      items.add(operandOf(shifted, 0));
      RexNode plain = builder.push(project.getInput()).project(items).field(items.size() - 1);
      builder.aggregate(builder.groupKey(aggregate.getGroupSet(), aggregate.getGroupSets()), builder.sum(plain),
          mended ? builder.count(plain) : builder.count());
      int keys = aggregate.getGroupCount();
      List<RexNode> outputs = new ArrayList<>(builder.fields().subList(0, keys));
      RexNode added = builder.call(SqlStdOperatorTable.MULTIPLY, operandOf(shifted, 1), builder.field(keys + 1));
      outputs.add(builder.call(SqlStdOperatorTable.PLUS, builder.field(keys), added));
      return builder.project(outputs).convert(aggregate.getRowType(), false).build();
    });
  }

  /** Turns a list of three or more integers into their range, though it may skip one. */
  private static RelOptRule listToRange(boolean mended) {
    return folding(Filter.class, (each, builder) -> {
      List<RexNode> tests = RelOptUtil.disjunctions(RexUtil.expandSearch(builder.getRexBuilder(), null, each));
      TreeSet<Integer> members = new TreeSet<>();
      for (RexNode test : tests) {
        if (!test.isA(SqlKind.EQUALS) || !isInteger(operandOf(test, 1))
            || !SqlTypeUtil.isIntType(operandOf(test, 0).getType())
            || !operandOf(test, 0).equals(operandOf(tests.get(0), 0))) {
          return null;
        }
        members.add(RexLiteral.intValue(operandOf(test, 1)));
      }
      if (members.size() < 3 || members.last() - members.first() > members.size() - (mended ? 1 : 0)) {
        return null;
      }
      RexNode subject = operandOf(tests.get(0), 0);
      return builder.and(builder.greaterThanOrEqual(subject, builder.literal(members.first())),
          builder.lessThanOrEqual(subject, builder.literal(members.last())));
    });
  }

  /** Turns CASE WHEN x > y THEN x ELSE y END into GREATEST, though x may be NULL. */
  private static RelOptRule caseToGreatest(boolean mended) {
    return folding(Project.class, (each, builder) -> {
      RexNode test = each.isA(SqlKind.CASE) && each.operands.size() == 3 ? each.operands.get(0) : each;
      if (test == each || !test.isA(List.of(SqlKind.GREATER_THAN, SqlKind.GREATER_THAN_OR_EQUAL))
          || !((RexCall) test).operands.equals(each.operands.subList(1, 3)) || !SqlTypeUtil.isIntType(each.getType())
          || mended && each.operands.get(1).getType().isNullable()) {
        return null;
      }
      return builder.getRexBuilder().makeCall(each.getType(), SqlLibraryOperators.GREATEST, each.operands.subList(1, 3));
    });
  }

  /** Compares a timestamp with midnight in place of its day with a date, which holds for < and >= alone. */
  private static RelOptRule dayComparison(boolean mended) {
    return folding(Filter.class, (each, builder) -> {
      boolean folds = each.isA(List.of(SqlKind.LESS_THAN, SqlKind.GREATER_THAN_OR_EQUAL))
          || !mended && each.isA(SqlKind.LESS_THAN_OR_EQUAL);
      if (!folds || !each.operands.get(0).isA(SqlKind.CAST) || !SqlTypeUtil.isDate(each.operands.get(0).getType())
          || !(each.operands.get(1) instanceof RexLiteral)) {
        return null;
      }
      RexNode moment = operandOf(each.operands.get(0), 0);
      return moment.getType().getSqlTypeName() != SqlTypeName.TIMESTAMP ? null
          : builder.call(each.getOperator(), moment, builder.cast(each.operands.get(1), SqlTypeName.TIMESTAMP));
    });
  }

  /** The aggregate's only call, if it has one argument and no FILTER. */
  private static AggregateCall soleCall(Aggregate aggregate, SqlKind... kinds) {
    AggregateCall only = aggregate.getAggCallList().size() == 1 ? aggregate.getAggCallList().get(0) : null;
    return only != null && List.of(kinds).contains(only.getAggregation().getKind()) && !only.hasFilter()
        && only.getArgList().size() == 1 ? only : null;
  }

  private static boolean comparesColumnWithInteger(RexNode test) {
    return test.isA(SqlKind.BINARY_COMPARISON) && !test.isA(List.of(SqlKind.IS_DISTINCT_FROM, SqlKind.IS_NOT_DISTINCT_FROM))
        && operandOf(test, 0) instanceof RexInputRef && isInteger(operandOf(test, 1));
  }

  /** Rewrites the terms of a filter's conjunction, where UNKNOWN is as good as FALSE. `fold` gives null to leave one. */
  private static RelOptRule foldingConjuncts(BiFunction<RexNode, RelBuilder, RexNode> fold) {
    return new Planted(operand(Filter.class, any()), (call, builder) -> {
      Filter filter = call.rel(0);
      List<RexNode> terms = RelOptUtil.conjunctions(filter.getCondition());
      List<RexNode> folded = new ArrayList<>(terms);
      folded.replaceAll(term -> Objects.requireNonNullElse(fold.apply(term, builder), term));
      return folded.equals(terms) ? null
          : filter.copy(filter.getTraitSet(), filter.getInput(), RexUtil.composeConjunction(builder.getRexBuilder(), folded));
    });
  }

  /** Turns MAX(x * n) into MAX(x) * n, and MIN likewise, though n may be negative. */
  private static RelOptRule extremeOfProduct(boolean mended) {
    return new Planted(over(Aggregate.class, Project.class), (call, builder) -> {
      Aggregate aggregate = call.rel(0);
      Project project = call.rel(1);
      AggregateCall extreme = soleCall(aggregate, SqlKind.MIN, SqlKind.MAX);
      RexNode product = extreme == null ? null : project.getProjects().get(extreme.getArgList().get(0));
      if (product == null || !product.isA(SqlKind.TIMES) || !isInteger(operandOf(product, 1))
          || !project.getVariablesSet().isEmpty() || mended && RexLiteral.intValue(operandOf(product, 1)) < 0) {
        return null;
      }
      List<RexNode> items = new ArrayList<>(project.getProjects());
      items.add(operandOf(product, 0));
      RexNode plain = builder.push(project.getInput()).project(items).field(items.size() - 1);
      builder.aggregate(builder.groupKey(aggregate.getGroupSet(), aggregate.getGroupSets()),
          builder.aggregateCall(extreme.getAggregation(), plain));
      int keys = aggregate.getGroupCount();
      List<RexNode> outputs = new ArrayList<>(builder.fields().subList(0, keys));
      outputs.add(builder.call(SqlStdOperatorTable.MULTIPLY, builder.field(keys), operandOf(product, 1)));
      return builder.project(outputs).convert(aggregate.getRowType(), false).build();
    });
  }

  /** Compares a text's first characters in place of a pattern that ends in its only %, though it may hold a _. */
  private static RelOptRule likeToPrefix(boolean mended) {
    return folding(Filter.class, (each, builder) -> {
      boolean isConstant = each.getOperator() == SqlStdOperatorTable.LIKE && each.operands.size() == 2
          && each.operands.get(1) instanceof RexLiteral && !RexLiteral.isNullLiteral(each.operands.get(1));
      String pattern = isConstant ? RexLiteral.stringValue(each.operands.get(1)) : "";
      if (!pattern.matches(mended ? "[^%_]+%" : "[^%]+%")) {
        return null;
      }
      int length = pattern.length() - 1;
      return builder.equals(
          builder.call(SqlStdOperatorTable.SUBSTRING, each.operands.get(0), builder.literal(1), builder.literal(length)),
          builder.literal(pattern.substring(0, length)));
    });
  }

  /** Compares an integer with a whole bound in place of its cast with a fraction, and rounds that towards zero. */
  private static RelOptRule uncastComparison(boolean mended) {
    return folding(Filter.class, (each, builder) -> {
      if (!each.isA(List.of(SqlKind.GREATER_THAN, SqlKind.LESS_THAN_OR_EQUAL)) || !each.operands.get(0).isA(SqlKind.CAST)) {
        return null;
      }
      RexNode whole = operandOf(each.operands.get(0), 0);
      RexNode bound = each.operands.get(1);
      if (!SqlTypeUtil.isIntType(whole.getType()) || !SqlTypeUtil.isDecimal(each.operands.get(0).getType())
          || !(bound instanceof RexLiteral) || !SqlTypeUtil.isDecimal(bound.getType()) || RexLiteral.isNullLiteral(bound)) {
        return null;
      }
      BigDecimal rounded =
          ((RexLiteral) bound).getValueAs(BigDecimal.class).setScale(0, mended ? RoundingMode.FLOOR : RoundingMode.DOWN);
      return builder.call(each.getOperator(), whole, builder.literal(rounded.intValue()));
    });
  }

  /** Sorts by x backwards in place of -x, and moves the NULLs to the other end as well. */
  private static RelOptRule sortOfNegation(boolean mended) {
    return new Planted(over(Sort.class, Project.class), (call, builder) -> {
      Sort sort = call.rel(0);
      Project project = call.rel(1);
      List<RexNode> items = new ArrayList<>(project.getProjects());
      List<RelFieldCollation> keys = new ArrayList<>(sort.getCollation().getFieldCollations());
      keys.replaceAll(key -> {
        RexNode item = items.get(key.getFieldIndex());
        if (!item.isA(SqlKind.MINUS_PREFIX)) {
          return key;
        }
        items.add(operandOf(item, 0));
        boolean nullsFirst = (key.nullDirection == RelFieldCollation.NullDirection.FIRST) == mended;
        return new RelFieldCollation(items.size() - 1, key.direction.reverse(),
            nullsFirst ? RelFieldCollation.NullDirection.FIRST : RelFieldCollation.NullDirection.LAST);
      });
      int width = project.getProjects().size();
      if (items.size() == width || !project.getVariablesSet().isEmpty()) {
        return null;
      }
      RelNode wider = builder.push(project.getInput()).project(items).build();
      builder.push(LogicalSort.create(wider, RelCollations.of(keys), sort.offset, sort.fetch));
      return builder.project(builder.fields().subList(0, width)).convert(sort.getRowType(), false).build();
    });
  }

  /** Turns COUNT(CASE WHEN p THEN x END) into COUNT(*) FILTER (WHERE p), though x may be NULL. */
  private static RelOptRule countOfCase(boolean mended) {
    return new Planted(over(Aggregate.class, Project.class), (call, builder) -> {
      Aggregate aggregate = call.rel(0);
      Project project = call.rel(1);
      AggregateCall count = soleCall(aggregate, SqlKind.COUNT);
      RexNode choice = count == null || count.isDistinct() ? null : project.getProjects().get(count.getArgList().get(0));
      if (choice == null || !choice.isA(SqlKind.CASE) || ((RexCall) choice).operands.size() != 3
          || !RexLiteral.isNullLiteral(operandOf(choice, 2)) || !project.getVariablesSet().isEmpty()) {
        return null;
      }
      RexNode counted = mended ? builder.and(operandOf(choice, 0), builder.isNotNull(operandOf(choice, 1))) : operandOf(choice, 0);
      List<RexNode> items = new ArrayList<>(project.getProjects());
      items.add(builder.call(SqlStdOperatorTable.IS_TRUE, counted));
      RelNode wider = builder.push(project.getInput()).project(items).build();
      return aggregate.copy(aggregate.getTraitSet(), wider, aggregate.getGroupSet(), aggregate.getGroupSets(),
          List.of(count.withArgList(List.of()).withFilter(items.size() - 1)));
    });
  }

  /** Copies a bound on a join's left key to its right key, though a full join keeps the right rows that fail it. */
  private static RelOptRule boundAcrossJoin(boolean mended) {
    RelOptRuleOperand operand = operand(Join.class, operand(Filter.class, any()), operand(RelNode.class, any()));
    return new Planted(operand, (call, builder) -> {
      Join join = call.rel(0);
      RexNode bound = call.<Filter>rel(1).getCondition();
      boolean keepsRight = mended ? join.getJoinType().generatesNullsOnLeft() : join.getJoinType() == JoinRelType.RIGHT;
      if (keepsRight || !comparesColumnWithInteger(bound) || join.getRight().stripped() instanceof Filter) {
        return null;
      }
      int width = join.getLeft().getRowType().getFieldCount();
      for (RexNode term : RelOptUtil.conjunctions(join.getCondition())) {
        if (term.isA(SqlKind.EQUALS) && operandOf(term, 0).equals(operandOf(bound, 0))
            && operandOf(term, 1) instanceof RexInputRef && ((RexInputRef) operandOf(term, 1)).getIndex() >= width) {
          RexNode key = builder.push(join.getRight()).field(((RexInputRef) operandOf(term, 1)).getIndex() - width);
          builder.filter(builder.call(((RexCall) bound).getOperator(), key, operandOf(bound, 1)));
          return join.copy(join.getTraitSet(), List.of(join.getLeft(), builder.build()));
        }
      }
      return null;
    });
  }

  /** Filters rows by a lower bound on their group's MAX, and takes an equality for such a bound. */
  private static RelOptRule boundBelowExtreme(boolean mended) {
    return new Planted(over(Filter.class, Aggregate.class), (call, builder) -> {
      Filter filter = call.rel(0);
      Aggregate aggregate = call.rel(1);
      AggregateCall max = soleCall(aggregate, SqlKind.MAX);
      RexNode test = filter.getCondition();
      boolean isBound = test.isA(List.of(SqlKind.GREATER_THAN, SqlKind.GREATER_THAN_OR_EQUAL))
          || !mended && test.isA(SqlKind.EQUALS);
      if (max == null || !isBound || !comparesColumnWithInteger(test) || !read(filter).get(aggregate.getGroupCount())
          || aggregate.getInput().stripped() instanceof Filter) {
        return null;
      }
      RexNode value = builder.push(aggregate.getInput()).field(max.getArgList().get(0));
      builder.filter(builder.call(((RexCall) test).getOperator(), value, operandOf(test, 1)));
      return filter.copy(filter.getTraitSet(), List.of(aggregate.copy(aggregate.getTraitSet(), List.of(builder.build()))));
    });
  }

  /** Turns x > ANY (…) into a comparison with their MIN, though that is UNKNOWN for FALSE, which shows under a NOT. */
  private static RelOptRule anyToExtreme(boolean mended) {
    BiFunction<RexNode, RelBuilder, RexNode> fold = (test, builder) -> {
      if (!(test instanceof RexSubQuery) || !test.isA(SqlKind.SOME)) {
        return null;
      }
      RexSubQuery query = (RexSubQuery) test;
      SqlKind kind = ((SqlQuantifyOperator) query.getOperator()).comparisonKind;
      if (kind != SqlKind.GREATER_THAN && kind != SqlKind.GREATER_THAN_OR_EQUAL) {
        return null;
      }
      RelNode least = builder.push(query.rel).aggregate(builder.groupKey(), builder.min(builder.field(0))).build();
      return builder.call(RelOptUtil.op(kind, null), query.operands.get(0), RexSubQuery.scalar(least));
    };
    return foldingConjuncts(mended ? fold : (term, builder) -> term.accept(new RexShuttle() {
      @Override
      public RexNode visitSubQuery(RexSubQuery query) {
        return Objects.requireNonNullElse(fold.apply(query, builder), query);
      }
    }));
  }

  /** Drops the order of aggregates over a whole partition, though the frame may exclude a row's peers. */
  private static RelOptRule unorderedWindow(boolean mended) {
    return new Planted(operand(Window.class, any()), (call, builder) -> {
      Window window = call.rel(0);
      List<Window.Group> groups = new ArrayList<>(window.groups);
      groups.replaceAll(group -> {
        boolean drops = group.lowerBound.isUnbounded() && group.upperBound.isUnbounded()
            && !group.orderKeys.getKeys().isEmpty() && !(mended && group.exclude != RexWindowExclusion.EXCLUDE_NO_OTHER)
            && group.aggCalls.stream().allMatch(each -> each.isA(List.of(SqlKind.SUM, SqlKind.COUNT, SqlKind.MIN, SqlKind.MAX)));
        return drops ? new Window.Group(group.keys, group.isRows, group.lowerBound, group.upperBound, group.exclude,
            RelCollations.EMPTY, group.aggCalls) : group;
      });
      return groups.equals(window.groups) ? null
          : LogicalWindow.create(window.getTraitSet(), window.getInput(), window.constants, window.getRowType(), groups);
    });
  }

  /** Drops ALL from an operation with an input of unique rows, though for EXCEPT that must be the first. */
  private static RelOptRule setOfUniqueRows(boolean mended) {
    return new Planted(operand(SetOp.class, any()), (call, builder) -> {
      SetOp operation = call.rel(0);
      ImmutableBitSet columns = ImmutableBitSet.range(operation.getRowType().getFieldCount());
      List<RelNode> inputs = operation.getInputs();
      boolean hasUnique = (mended && operation instanceof Minus ? inputs.subList(0, 1) : inputs).stream()
          .map(RelNode::stripped)
          .anyMatch(input -> input instanceof Aggregate && ((Aggregate) input).getGroupType() == Aggregate.Group.SIMPLE
              || input instanceof TableScan && isUnique(call, input, columns));
      return !operation.all || operation instanceof Union || !hasUnique ? null
          : operation.copy(operation.getTraitSet(), inputs, false);
    });
  }

  /** Drops a COALESCE whose default fails the comparison, and takes a default that equals the bound to fail >=. */
  private static RelOptRule comparisonWithoutDefault(boolean mended) {
    return foldingConjuncts((test, builder) -> {
      if (!test.isA(List.of(SqlKind.GREATER_THAN, SqlKind.GREATER_THAN_OR_EQUAL)) || !isInteger(operandOf(test, 1))) {
        return null;
      }
      // Calcite translates COALESCE(x, n) to CASE WHEN x IS NOT NULL THEN x ELSE n END.
      RexNode choice = operandOf(test, 0);
      if (!choice.isA(SqlKind.CASE) || ((RexCall) choice).operands.size() != 3 || !isInteger(operandOf(choice, 2))
          || !operandOf(choice, 0).isA(SqlKind.IS_NOT_NULL)) {
        return null;
      }
      RexNode value = operandOf(operandOf(choice, 0), 0);
      int excess = RexLiteral.intValue(operandOf(choice, 2)) - RexLiteral.intValue(operandOf(test, 1));
      boolean fails = excess < 0 || excess == 0 && (!mended || test.isA(SqlKind.GREATER_THAN));
      boolean isSame = value.equals(RexUtil.removeNullabilityCast(builder.getTypeFactory(), operandOf(choice, 1)));
      return fails && isSame ? builder.call(((RexCall) test).getOperator(), value, operandOf(test, 1)) : null;
    });
  }
}
