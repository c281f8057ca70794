package relcheck;

import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.calcite.DataContexts;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.config.CalciteConnectionConfigImpl;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.plan.ConventionTraitDef;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexExecutorImpl;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;

/** SQL to a logical plan, with sub-queries left for the rules. */
final class Translator {
  /** Without this, 'a' UNION 'bc' pads the shorter text, and results differ by trailing spaces alone. */
  private static final RelDataTypeSystem TYPES =
      new RelDataTypeSystemImpl() {
        @Override
        public boolean shouldConvertRaggedUnionTypesToVarying() {
          return true;
        }
      };

  /** Single operators rather than whole libraries, which overload one name with several meanings. */
  private static final List<String> LIBRARY =
      List.of(
          "BOOL_AND", "BOOL_OR", "CONCAT_FUNCTION", "CONCAT_WS", "COUNTIF", "DATE_PART", "DECODE",
          "ENDS_WITH", "GREATEST", "IF", "IFNULL", "ILIKE", "INSTR", "LEAST", "LEFT", "LENGTH", "LOG",
          "LOGICAL_AND", "LOGICAL_OR", "LPAD", "LTRIM", "NOT_ILIKE", "NVL", "NVL2", "POW", "REPEAT",
          "REVERSE", "RIGHT", "RPAD", "RTRIM", "SPACE", "STARTS_WITH", "STRPOS");

  private static final SqlOperatorTable OPERATORS =
      SqlOperatorTables.chain(SqlStdOperatorTable.instance(), SqlOperatorTables.of(libraryOperators()));

  private static final SqlParser.Config PARSER =
      SqlParser.config()
          .withConformance(SqlConformanceEnum.LENIENT)
          .withUnquotedCasing(Casing.UNCHANGED)
          .withCaseSensitive(false);

  private static final SqlValidator.Config VALIDATOR =
      SqlValidator.Config.DEFAULT.withConformance(SqlConformanceEnum.LENIENT).withIdentifierExpansion(true);

  /** The builder is told to leave alone what rules exist to remove. */
  private static final SqlToRelConverter.Config CONVERTER =
      SqlToRelConverter.config()
          .withExpand(false)
          .withTrimUnusedFields(false)
          .withInSubQueryThreshold(Integer.MAX_VALUE)
          .addRelBuilderConfigTransform(
              builder -> builder.withAggregateUnique(true).withPruneInputOfAggregate(false));

  private Translator() {}

  /** By name, since an older release lacks some. */
  private static List<SqlOperator> libraryOperators() {
    List<SqlOperator> operators = new ArrayList<>();
    for (String name : LIBRARY) {
      try {
        operators.add((SqlOperator) SqlLibraryOperators.class.getField(name).get(null));
      } catch (ReflectiveOperationException absent) {
        // A query that calls it is then declined, like any other that this release cannot read.
      }
    }
    return operators;
  }

  static RelNode translate(String sql, Catalog catalog) throws SqlParseException {
    SqlNode parsed = SqlParser.create(sql, PARSER).parseQuery();
    RelDataTypeFactory types = new JavaTypeFactoryImpl(TYPES);
    CalciteCatalogReader reader = reader(catalog, types);
    SqlValidator validator = SqlValidatorUtil.newValidator(OPERATORS, reader, types, VALIDATOR);

    VolcanoPlanner planner = new VolcanoPlanner();
    planner.addRelTraitDef(ConventionTraitDef.INSTANCE);
    planner.addRelTraitDef(RelCollationTraitDef.INSTANCE);
    planner.setExecutor(new RexExecutorImpl(DataContexts.EMPTY));
    RelOptCluster cluster = RelOptCluster.create(planner, new RexBuilder(types));
    return new SqlToRelConverter(
            null, validator, reader, cluster, StandardConvertletTable.INSTANCE, CONVERTER)
        .convertQuery(parsed, true, true)
        .project();
  }

  private static CalciteCatalogReader reader(Catalog catalog, RelDataTypeFactory types) {
    List<List<String>> paths = new ArrayList<>();
    paths.add(List.of());
    catalog.schemas.forEach(schema -> paths.add(List.of(schema)));
    CalciteConnectionConfigImpl config = new CalciteConnectionConfigImpl(new Properties());
    // The constructor that takes several search paths is protected.
    return new CalciteCatalogReader(
        catalog.root, SqlNameMatchers.withCaseSensitive(false), paths, types, config) {};
  }
}
