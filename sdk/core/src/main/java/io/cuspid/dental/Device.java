package io.cuspid.dental;

/** Where the network runs. */
public enum Device {
  /** CUDA if a warm-up run proves that it works, or else the CPU. No result reports this. */
  AUTO,
  /** The processor. */
  CPU,
  /** An NVIDIA GPU, which needs {@code cuspid-sdk-gpu}, CUDA 12 and cuDNN 9. */
  CUDA
}
