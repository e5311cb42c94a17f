package io.cuspid.dental;

/** One of the two jaws. */
public enum Jaw {
  /** The maxilla, FDI quadrants 1 and 2. */
  UPPER,
  /** The mandible, FDI quadrants 3 and 4. */
  LOWER;

  /** Returns the opposing jaw. */
  public Jaw opposite() {
    return this == UPPER ? LOWER : UPPER;
  }
}
