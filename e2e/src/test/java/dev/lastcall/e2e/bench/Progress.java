package dev.lastcall.e2e.bench;

import dev.lastcall.e2e.cluster.Io;
import dev.lastcall.e2e.product.Product;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.config.ConfigResource;

/** How far the policy has got, by its committed offsets. */
final class Progress implements AutoCloseable {
  private final Admin admin;

  Progress(Product product) {
    admin = Admin.create(Map.of("bootstrap.servers", product.bootstrapServers()));
  }

  /** Records that compaction removed before the policy came to them would count as judged. */
  void suspendCompaction() {
    AlterConfigOp lag =
        new AlterConfigOp(
            new ConfigEntry("min.compaction.lag.ms", "3600000"), AlterConfigOp.OpType.SET);
    Io.get(
        admin
                .incrementalAlterConfigs(
                    Map.of(
                        new ConfigResource(ConfigResource.Type.TOPIC, "lastcall.pods"),
                        List.of(lag)))
                .all()
            ::get);
  }

  long judged() {
    return Io.get(() ->
            admin.listConsumerGroupOffsets("lastcall.policy").partitionsToOffsetAndMetadata().get())
        .values()
        .stream()
        .filter(Objects::nonNull)
        .mapToLong(OffsetAndMetadata::offset)
        .sum();
  }

  @Override
  public void close() {
    admin.close();
  }
}
