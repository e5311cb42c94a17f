package io.cuspid.bench;

import org.openjdk.jmh.annotations.Benchmark;

/** The rate at which one core moves memory, against which the other stages are judged. */
public class FloorBench extends Bench {
  private final byte[] from = new byte[100_000_000];
  private final byte[] to = new byte[from.length];

  @Benchmark
  public Object copy100Megabytes() {
    System.arraycopy(from, 0, to, 0, from.length);
    return to;
  }
}
