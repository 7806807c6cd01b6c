// Right answer: all of leaf's time is under main and middle.
// With an argument it goes on until it is killed.
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

public class Chain {
  static long sum;

  static long leaf(long x, int turns) {
    for (int i = 0; i < turns; i++) x = x * 33 ^ (x >>> 5);
    return x;
  }

  static long middle(long x, int turns) {
    return leaf(x, turns) - 1;
  }

  public static void main(String[] arguments) {
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    for (int i = 0; i < 30000; i++) sum += middle(i, 5);
    System.out.println("compiled");
    long end = clock.getCurrentThreadCpuTime() + 700_000_000L;
    while (arguments.length > 0 || clock.getCurrentThreadCpuTime() < end) sum += middle(sum, 400000);
  }
}
