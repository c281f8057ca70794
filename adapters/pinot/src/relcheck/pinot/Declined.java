package relcheck.pinot;

/** The request is beyond Pinot or this adapter, which is no fault of either. */
final class Declined extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Declined(String reason) {
    super(reason);
  }
}
