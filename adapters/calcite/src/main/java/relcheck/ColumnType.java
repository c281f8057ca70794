package relcheck;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;

/** A type of the protocol, and its values in the form that Calcite's engine keeps them. */
final class ColumnType {
  private static final Pattern SPELLING = Pattern.compile("([A-Z]+)(?:\\((\\d+)(?:, (\\d+))?\\))?");
  private static final int UNSPECIFIED = -1;
  private static final int MILLISECOND_DIGITS = 3;
  private static final int DOUBLE_DIGITS = 15;

  private final SqlTypeName name;
  private final int precision;
  private final int scale;

  private ColumnType(SqlTypeName name, int precision, int scale) {
    this.name = name;
    this.precision = precision;
    this.scale = scale;
  }

  static ColumnType parse(String text) {
    Matcher parts = SPELLING.matcher(text);
    SqlTypeName name = parts.matches() ? SqlTypeName.get(parts.group(1)) : null;
    if (name == null || !SqlTypeName.ALL_TYPES.contains(name)) {
      return new ColumnType(SqlTypeName.ANY, UNSPECIFIED, 0);
    }
    if (parts.group(2) != null) {
      int scale = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
      return new ColumnType(name, Integer.parseInt(parts.group(2)), scale);
    }
    // Calcite's bare DECIMAL has no fraction digits, where relcheck's has any number.
    return name == SqlTypeName.DECIMAL ? new ColumnType(name, 19, 6) : new ColumnType(name, UNSPECIFIED, 0);
  }

  RelDataType create(RelDataTypeFactory factory) {
    if (name == SqlTypeName.DECIMAL) {
      return factory.createSqlType(name, precision, scale);
    }
    return precision == UNSPECIFIED ? factory.createSqlType(name) : factory.createSqlType(name, precision);
  }

  Object fromJson(JsonNode json) {
    if (json.isNull()) {
      return null;
    }
    String text = json.asText();
    switch (name) {
      case BOOLEAN:
        return json.asBoolean();
      case TINYINT:
        return Byte.valueOf(text);
      case SMALLINT:
        return Short.valueOf(text);
      case INTEGER:
        return Integer.valueOf(text);
      case BIGINT:
        return Long.valueOf(text);
      case DECIMAL:
        return new BigDecimal(text).setScale(scale, RoundingMode.DOWN);
      case REAL:
        return Float.valueOf(text);
      case DOUBLE:
        return Double.valueOf(text);
      case DATE:
        return DateTimeUtils.dateStringToUnixDate(text);
      case TIME:
        return DateTimeUtils.timeStringToUnixDate(text);
      case TIMESTAMP:
        return DateTimeUtils.timestampStringToUnixDate(text);
      default:
        return text;
    }
  }

  static Object toJson(Object value, RelDataType type) {
    if (!(value instanceof Number)) {
      return value == null || value instanceof Boolean ? value : value.toString();
    }
    Number number = (Number) value;
    switch (type.getSqlTypeName()) {
      case DATE:
        return DateTimeUtils.unixDateToString(number.intValue());
      case TIME:
        return DateTimeUtils.unixTimeToString(number.intValue(), MILLISECOND_DIGITS);
      case TIMESTAMP:
        return DateTimeUtils.unixTimestampToString(number.longValue(), MILLISECOND_DIGITS);
      default:
        return jsonNumber(number);
    }
  }

  /** Text, for a number that a reader of JSON would round or refuse. */
  private static Object jsonNumber(Number number) {
    if (number instanceof BigDecimal) {
      BigDecimal decimal = (BigDecimal) number;
      return decimal.precision() > DOUBLE_DIGITS ? decimal.toPlainString() : decimal;
    }
    double rounded = number.doubleValue();
    boolean fits = number instanceof Long ? Math.abs(rounded) < 0x1p53 : Double.isFinite(rounded);
    return fits ? number : number.toString();
  }

  /** In the protocol's spelling, where Calcite's FLOAT is a DOUBLE. */
  static String spelling(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.FLOAT ? "DOUBLE" : type.toString();
  }
}
