package relcheck.pinot;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The protocol carries an array as text, in PostgreSQL's form: {@code {1,NULL,"a b"}}. Pinot's have one dimension. */
final class ArrayText {
  private static final Pattern ELEMENT = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^,{}\"]+)", Pattern.DOTALL);
  private static final Pattern ESCAPED = Pattern.compile("\\\\(.)", Pattern.DOTALL);
  private static final Pattern NEEDS_QUOTES = Pattern.compile("\\A(?i:null)?\\z|[\\s,{}\"\\\\]");

  private ArrayText() {}

  static String of(List<String> elements) {
    return elements.stream().map(ArrayText::written).collect(Collectors.joining(",", "{", "}"));
  }

  static List<String> elementsOf(String text) {
    List<String> elements = new ArrayList<>();
    for (Matcher found = ELEMENT.matcher(text); found.find(); ) {
      String bare = found.group(2);
      elements.add(bare == null ? ESCAPED.matcher(found.group(1)).replaceAll("$1") : bare.equals("NULL") ? null : bare);
    }
    return elements;
  }

  private static String written(String element) {
    if (element == null) {
      return "NULL";
    }
    return NEEDS_QUOTES.matcher(element).find() ? '"' + element.replaceAll("[\"\\\\]", "\\\\$0") + '"' : element;
  }
}
