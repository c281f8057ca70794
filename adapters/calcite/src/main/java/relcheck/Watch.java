package relcheck;

import java.util.Timer;
import java.util.TimerTask;

/** Names a rule that does not return. It cannot be stopped, but relcheck quotes this when it gives up waiting. */
final class Watch extends TimerTask {
  private static final long PERIOD_MS = 2000;

  /** A new object for each firing, so that one long firing is told from many short ones. */
  private static volatile String[] firing;

  static {
    new Timer(true).schedule(new Watch(), PERIOD_MS, PERIOD_MS);
  }

  private String[] seen;
  private String[] reported;

  static void enter(String rule) {
    firing = new String[] {rule};
  }

  static void leave() {
    firing = null;
  }

  @Override
  public void run() {
    String[] now = firing;
    if (now != null && now == seen && now != reported) {
      System.err.println("rule " + now[0] + " is slow to return");
      reported = now;
    }
    seen = now;
  }
}
