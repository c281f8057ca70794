package relcheck;

/** A request that Calcite cannot take. It is answered as unsupported. */
final class Declined extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Declined(String reason) {
    super(reason);
  }
}
