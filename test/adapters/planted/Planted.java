import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptRuleOperand;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Minus;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Ten rules of different shapes, each right on most of the queries that it fires on. Odd holds them as they are,
 * and Even with the one guard that mends each. Their names say nothing, so the fuzzer has only their operands.
 */
@SuppressWarnings("deprecation")
public final class Planted extends RelOptRule {
  public static final class Odd {
    public static final RelOptRule K1 = unreadLookup(false), K2 = filterBelowSort(false),
        K3 = distinctUnionUnderCalls(false), K4 = outerToInner(false), K5 = callWithoutDistinct(false),
        K6 = filterBelowGroups(false), K7 = limitEachBranch(false), K8 = subtrahendWithoutDistinct(false),
        K9 = filterBelowWindow(false), K10 = selfDifference(false);
  }

  public static final class Even {
    public static final RelOptRule K1 = unreadLookup(true), K2 = filterBelowSort(true),
        K3 = distinctUnionUnderCalls(true), K4 = outerToInner(true), K5 = callWithoutDistinct(true),
        K6 = filterBelowGroups(true), K7 = limitEachBranch(true), K8 = subtrahendWithoutDistinct(true),
        K9 = filterBelowWindow(true), K10 = selfDifference(true);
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
      if (keys.isEmpty() || !Boolean.TRUE.equals(call.getMetadataQuery().areColumnsUnique(join.getRight(), keys))) {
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
        Boolean unique = call.getMetadataQuery().areColumnsUnique(aggregate.getInput(), fixed);
        return each.isDistinct() && Boolean.TRUE.equals(unique) ? each.withDistinct(false) : each;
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
      return window.copy(window.getTraitSet(), List.of(builder.push(window.getInput()).filter(filter.getCondition()).build()));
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
      return folded == project ? null : folded;
    });
  }
}
