package io.cuspid.sample;

import io.cuspid.Segmenter;
import io.cuspid.dental.Segmentation;
import io.cuspid.dental.Tooth;
import io.cuspid.io.MeshFiles;
import io.cuspid.mesh.Mesh;
import java.nio.file.Path;

/** Prints the teeth of the scan named by its argument. */
public final class ListTeeth {
  private ListTeeth() {}

  public static void main(String[] args) {
    Mesh mesh = MeshFiles.read(Path.of(args[0]));
    try (Segmenter segmenter = Segmenter.create()) {
      Segmentation result = segmenter.segment(mesh);
      System.out.println(result.jaw() + " jaw, by " + result.method() + " on " + result.device());
      for (Tooth tooth : result.teeth()) {
        System.out.printf(
            "%d  %3.0f mm2  %3.0f%% sure%n", tooth.fdi(), tooth.area(), 100 * tooth.confidence());
      }
      result.reviewReasons().forEach(reason -> System.out.println("Review: " + reason));
    }
  }
}
