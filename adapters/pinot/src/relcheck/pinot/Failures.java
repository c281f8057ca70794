package relcheck.pinot;

import java.util.List;

/** Tells Pinot's refusals from its crashes. */
final class Failures {
  /** Pinot refuses a query with many kinds of exception, but never on purpose with one of these. */
  private static final List<Class<? extends Throwable>> CRASHES =
      List.of(NullPointerException.class, IndexOutOfBoundsException.class, ClassCastException.class, Error.class);

  private Failures() {}

  static Throwable rootCause(Throwable error) {
    return error.getCause() == null ? error : rootCause(error.getCause());
  }

  static boolean isCrash(Throwable error) {
    return CRASHES.stream().anyMatch(kind -> kind.isInstance(rootCause(error)));
  }

  static String describe(Throwable error) {
    Throwable cause = rootCause(error);
    String name = cause.getClass().getSimpleName();
    return cause.getMessage() == null ? name : name + ": " + cause.getMessage().lines().findFirst().orElse("");
  }
}
