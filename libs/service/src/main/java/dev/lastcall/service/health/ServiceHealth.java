package dev.lastcall.service.health;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.ScheduledTaskHolder;
import org.springframework.scheduling.config.TaskExecutionOutcome;

/**
 * What liveness and readiness report. Only a scheduled task that does not return fails liveness. An
 * outage of Kafka or the API server makes tasks throw, which a restart would not fix.
 */
public final class ServiceHealth {
  /** Longer than the timeouts of all the calls in any one task. */
  public static final Duration STUCK_AFTER = Duration.ofMinutes(4);

  private final ObjectProvider<ScheduledTaskHolder> schedules;
  private final ObjectProvider<ReadinessCheck> checks;

  public ServiceHealth(
      ObjectProvider<ScheduledTaskHolder> schedules, ObjectProvider<ReadinessCheck> checks) {
    this.schedules = schedules;
    this.checks = checks;
  }

  public List<String> stuck(Instant now) {
    return schedules.stream()
        .flatMap(holder -> holder.getScheduledTasks().stream())
        .map(ScheduledTask::getTask)
        .filter(task ->
            task.getLastExecutionOutcome()
                    instanceof TaskExecutionOutcome(Instant began, var status, _)
                && status == TaskExecutionOutcome.Status.STARTED
                && began.plus(STUCK_AFTER).isBefore(now))
        .map(Object::toString)
        .sorted()
        .toList();
  }

  public List<String> unready() {
    return checks.stream()
        .filter(check -> !check.passes().getAsBoolean())
        .map(ReadinessCheck::name)
        .sorted()
        .toList();
  }
}
