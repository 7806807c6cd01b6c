// Right answer: heavy 75%, light 25% of the CPU seconds that it prints.
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

// Spends three quarters of its loop in heavy and one in light.
public class Hot {
  static int heavy(int x) {
    for (int i = 0; i < 3000000; i++) x = (x * 1103515245 + 1) ^ (x >>> 7);
    return x;
  }

  static int light(int x) {
    for (int i = 0; i < 1000000; i++) x = (x * 1103515245 + 1) ^ (x >>> 7);
    return x;
  }

  public static void main(String[] arguments) {
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    long start = clock.getCurrentThreadCpuTime();
    int x = 1;
    for (int round = 0; round < 300; round++) x = light(heavy(x));
    System.out.println((clock.getCurrentThreadCpuTime() - start) / 1e9 + " " + x);
  }
}
