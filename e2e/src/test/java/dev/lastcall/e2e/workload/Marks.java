package dev.lastcall.e2e.workload;

import dev.lastcall.e2e.cluster.Cluster;
import dev.lastcall.e2e.cluster.Io;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** The words that a namespace's containers record with {@code mark}; they outlive the pods. */
final class Marks {
  static final String VOLUME = "marks";

  private final Path folder = Cluster.newFolder("marks");
  private final Path log = folder.resolve("log");

  Marks() {
    // Containers that are not root write marks too.
    Io.run(() -> {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
      Files.setPosixFilePermissions(
          Files.createFile(log), PosixFilePermissions.fromString("rw-rw-rw-"));
    });
  }

  List<String> read() {
    return Io.get(() -> Files.readAllLines(log));
  }

  PodTemplateSpec mountedIn(PodTemplateSpec template) {
    return template
        .edit()
        .editSpec()
        .addNewVolume()
        .withName(VOLUME)
        .withNewHostPath()
        .withPath(folder.toString())
        .endHostPath()
        .endVolume()
        .endSpec()
        .build();
  }
}
