package io.cuspid.dental;

/** The ways to find teeth. */
public enum Method {
  /** The trained PointRegion network, on ONNX Runtime. */
  POINTREGION,
  /** The medial axis, in pure Java with no model; less accurate. */
  MEDIAL
}
